#include <stdbool.h>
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

// How many steps the batch's longest answer has now taken, or 0 if the batch holds prompt tokens.
static int follow_answers(struct batch batch) {
  enum { SEQUENCES = 256 };
  static struct { int32_t next_position; int steps; } answers[SEQUENCES];
  bool generating = true;
  int longest = 0;
  for (int i = 0; i < batch.count; i++) {
    int id = batch.sequences[i][0];
    bool alone = (i == 0 || batch.sequences[i - 1][0] != id) &&
                 (i + 1 == batch.count || batch.sequences[i + 1][0] != id);
    __auto_type answer = &answers[id % SEQUENCES];
    bool goes_on = alone && batch.positions[i] > 0 && batch.positions[i] == answer->next_position;
    answer->steps = goes_on ? answer->steps + 1 : 0;
    answer->next_position = batch.positions[i] + 1;
    generating &= goes_on;
    if (answer->steps > longest) longest = answer->steps;
  }
  return generating ? longest : 0;
}
