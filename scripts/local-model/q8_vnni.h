// Q8_0 x Q8_0 matrix products on AVX-512 VNNI, for llama.cpp's llamafile/sgemm.cpp.
// The integer products are the same as llama.cpp's own. Only the order of the float sums differs.
#if defined(__AVX512VNNI__) && defined(__linux__)
#define Q8_VNNI 1
#include <immintrin.h>
#include <sys/mman.h>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

namespace q8_vnni {

// One block of 32 weights from each of 32 rows, interleaved by fours and shifted to unsigned.
struct alignas(64) Tile {
    uint8_t weights[8][32][4];
    ggml_fp16_t scales[32];
};

struct Input {
    int32_t values[8];
    int32_t shift;  // Undoes the shift of the weights.
    float scale;
};

static const Tile *packed(const block_q8_0 *A, int64_t rows, int64_t blocks, int64_t stride) {
    static std::map<const void *, Tile *> known;
    static std::mutex lock;
    std::lock_guard<std::mutex> held(lock);
    Tile *&tiles = known[A];
    if (tiles) return tiles;
    const size_t page = 2 << 20, bytes = (rows / 32 * blocks * sizeof(Tile) / page + 1) * page;
    tiles = (Tile *)aligned_alloc(page, bytes);
    madvise(tiles, bytes, MADV_HUGEPAGE);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t b = 0; b < blocks; b++) {
            const block_q8_0 &from = A[row * stride + b];
            Tile &to = tiles[row / 32 * blocks + b];
            to.scales[row % 32] = from.d;
            for (int i = 0; i < 32; i++) to.weights[i / 4][row % 32][i % 4] = from.qs[i] ^ 0x80;
        }
    return tiles;
}

template <int N>
static void product(const Tile *tile, const Input *in, int64_t blocks, float *C, int64_t ldc) {
    __m512 sums[N][2];
    for (int j = 0; j < N; j++) sums[j][0] = sums[j][1] = _mm512_setzero_ps();
    for (int64_t b = 0; b < blocks; b++, tile++, in += N) {
        __m512i dots[N][2];
#pragma GCC unroll 6
        for (int j = 0; j < N; j++) dots[j][0] = dots[j][1] = _mm512_set1_epi32(in[j].shift);
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            _mm_prefetch((const char *)(tile + 4) + 136 * i, _MM_HINT_T1);
            _mm_prefetch((const char *)(tile + 4) + 136 * i + 64, _MM_HINT_T1);
            const __m512i low = _mm512_load_si512(tile->weights[i][0]);
            const __m512i high = _mm512_load_si512(tile->weights[i][16]);
#pragma GCC unroll 6
            for (int j = 0; j < N; j++) {
                const __m512i x = _mm512_set1_epi32(in[j].values[i]);
                // In assembly, as GCC 12 copies the accumulator around the intrinsic.
                asm("vpdpbusd %2, %1, %0" : "+v"(dots[j][0]) : "v"(low), "v"(x));
                asm("vpdpbusd %2, %1, %0" : "+v"(dots[j][1]) : "v"(high), "v"(x));
            }
        }
#pragma GCC unroll 2
        for (int h = 0; h < 2; h++) {
            const __m512 scales = _mm512_cvtph_ps(_mm256_load_si256((const __m256i *)tile->scales + h));
#pragma GCC unroll 6
            for (int j = 0; j < N; j++)
                sums[j][h] = _mm512_fmadd_ps(_mm512_cvtepi32_ps(dots[j][h]),
                                             _mm512_mul_ps(scales, _mm512_set1_ps(in[j].scale)), sums[j][h]);
        }
    }
    for (int j = 0; j < N; j++)
        for (int h = 0; h < 2; h++) _mm512_storeu_ps(C + j * ldc + 16 * h, sums[j][h]);
}

static void multiply(int thread, int threads, int64_t m, int64_t n, int64_t blocks, const block_q8_0 *A,
                     int64_t lda, const block_q8_0 *B, int64_t ldb, float *C, int64_t ldc) {
    static constexpr decltype(&product<1>) by_width[] = {
        nullptr, product<1>, product<2>, product<3>, product<4>, product<5>, product<6>};
    const int64_t width = 6, in_cache = 60;
    const Tile *tiles = packed(A, m, blocks, lda);
    static thread_local std::vector<Input> inputs;
    inputs.resize(n * blocks);
    for (int64_t j = 0; j < n; j++) {
        const int64_t first = j / width * width, columns = std::min(width, n - first);
        for (int64_t b = 0; b < blocks; b++) {
            const block_q8_0 &from = B[j * ldb + b];
            Input &to = inputs[first * blocks + b * columns + j - first];
            memcpy(to.values, from.qs, 32);
            int32_t sum = 0;
            for (int i = 0; i < 32; i++) sum += from.qs[i];
            to.shift = -128 * sum;
            to.scale = _cvtsh_ss(from.d);
        }
    }
    for (int64_t start = 0; start < n; start += in_cache)
        for (int64_t t = m / 32 * thread / threads; t < m / 32 * (thread + 1) / threads; t++)
            for (int64_t j = start; j < std::min(n, start + in_cache); j += width)
                by_width[std::min(width, n - j)](tiles + t * blocks, &inputs[j * blocks], blocks,
                                                 C + j * ldc + t * 32, ldc);
}

}  // namespace q8_vnni
#endif
