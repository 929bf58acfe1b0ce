# Makes ops.cpp try attention.h first.
/^static void ggml_compute_forward_flash_attn_ext_f16_one_chunk(/i\
#include "attention.h"
s/^\( *\)\(ggml_compute_forward_flash_attn_ext_f16(params, dst);\)/\1if (!sparse_attention(params, dst)) \2/
