# Makes llamafile/sgemm.cpp use q8_vnni.h where the processor allows.
/^#include <type_traits>/a\
#include "q8_vnni.h"
/only enable sgemm for prompt processing/i\
#ifdef Q8_VNNI\
    if (Atype == GGML_TYPE_Q8_0 && Btype == GGML_TYPE_Q8_0 && Ctype == GGML_TYPE_F32 && m % 32 == 0) {\
        q8_vnni::multiply(params->ith, params->nth, m, n, k, (const block_q8_0 *)A, lda,\
                          (const block_q8_0 *)B, ldb, (float *)C, ldc);\
        return true;\
    }\
#endif
