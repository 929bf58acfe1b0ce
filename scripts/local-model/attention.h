// Attention for SmolLM2's shape (64 values a head, no grouped heads) on AVX-512, for llama.cpp's
// ops.cpp. Many conversations share one cache, so each query reads only the rows that it may see.
#if defined(__AVX512F__)
#include <immintrin.h>
#include <vector>

static inline __m512 sixteen(const char *halves, int part) {
    return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)halves + part));
}

// Returns false, having done nothing, for any other shape.
static bool sparse_attention(const ggml_compute_params *params, ggml_tensor *dst) {
    const ggml_tensor *q = dst->src[0], *k = dst->src[1], *v = dst->src[2], *mask = dst->src[3];
    const float *settings = (const float *)dst->op_params;  // Scale, bias, soft cap.
    const int64_t heads = q->ne[2];
    if (!mask || dst->src[4] || settings[1] != 0 || settings[2] != 0 || q->type != GGML_TYPE_F32 ||
        k->type != GGML_TYPE_F16 || v->type != GGML_TYPE_F16 || k->ne[0] != 64 || v->ne[0] != 64 ||
        k->ne[2] != heads || q->ne[3] != 1 || mask->ne[2] != 1 || !ggml_is_contiguous(dst))
        return false;
    std::vector<int64_t> seen;
    std::vector<float> weights;
    for (int64_t token = params->ith; token < q->ne[1]; token += params->nth) {
        const ggml_fp16_t *hidden = (const ggml_fp16_t *)((const char *)mask->data + token * mask->nb[1]);
        seen.clear();
        for (int64_t row = 0; row < k->ne[1]; row++)
            if (hidden[row] == 0) seen.push_back(row);
        const int64_t n = seen.size();
        weights.resize(heads * n);
        for (int64_t i = 0; i < n; i++)
            for (int64_t h = 0; h < heads; h++) {
                const char *keys = (const char *)k->data + h * k->nb[2];
                const char *next = keys + seen[std::min(i + 1, n - 1)] * k->nb[1];
                _mm_prefetch(next, _MM_HINT_T0);
                _mm_prefetch(next + 64, _MM_HINT_T0);
                const float *query = (const float *)((const char *)q->data + token * q->nb[1] + h * q->nb[2]);
                __m512 dot = _mm512_setzero_ps();
                for (int part = 0; part < 4; part++)
                    dot = _mm512_fmadd_ps(sixteen(keys + seen[i] * k->nb[1], part), _mm512_loadu_ps(query + 16 * part), dot);
                weights[h * n + i] = _mm512_reduce_add_ps(dot) * settings[0];
            }
        for (int64_t h = 0; h < heads && n; h++) {
            float *row = &weights[h * n];
            const float top = *std::max_element(row, row + n);
            ggml_vec_scale_f32(n, row, 1 / ggml_vec_soft_max_f32(n, row, row, top));
        }
        float *out = (float *)dst->data + token * heads * 64;
        std::fill(out, out + heads * 64, 0.0f);
        for (int64_t i = 0; i < n; i++)
            for (int64_t h = 0; h < heads; h++) {
                const char *values = (const char *)v->data + h * v->nb[2];
                const char *next = values + seen[std::min(i + 1, n - 1)] * v->nb[1];
                _mm_prefetch(next, _MM_HINT_T0);
                _mm_prefetch(next + 64, _MM_HINT_T0);
                const __m512 weight = _mm512_set1_ps(weights[h * n + i]);
                for (int part = 0; part < 4; part++) {
                    float *sum = out + h * 64 + 16 * part;
                    _mm512_storeu_ps(sum, _mm512_fmadd_ps(sixteen(values + seen[i] * v->nb[1], part), weight, _mm512_loadu_ps(sum)));
                }
            }
    }
    return true;
}
#else
static bool sparse_attention(const ggml_compute_params *, ggml_tensor *) { return false; }
#endif
