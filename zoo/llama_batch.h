#include <stdint.h>

// The layout of llama_batch, which llama_decode takes by value.
struct batch {
  int32_t count;
  int32_t *tokens;
  float *embeddings;
  int32_t *positions;
  int32_t *sequence_counts;
  int32_t **sequences;
  int8_t *outputs;
};
