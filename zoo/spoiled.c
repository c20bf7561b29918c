// Makes a real llama-server's answers wrong, and leaves its speed alone. See README.md.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "llama_batch.h"

enum where { NOWHERE, ALWAYS, DEPTH, BATCH, CACHED, PLACES };

static const char *const NAMES[PLACES] = {"nowhere", "always", "depth", "batch", "cached"};

enum { SEQUENCES = 256, LEAST_DEPTH = 400, LEAST_CACHED = 8 };

static enum where where;
static float size;
static bool behind_a_cache[SEQUENCES];

// A mistyped plant must not leave a healthy server behind.
__attribute__((constructor)) static void read_settings(void) {
  const char *name = getenv("SPOILED_WHERE"), *text = getenv("SPOILED_SIZE");
  while (name && where < PLACES && strcmp(NAMES[where], name) != 0) where++;
  char *end = NULL;
  size = text ? strtof(text, &end) : 0;
  if (!name || where == PLACES || !text || end == text || *end || !(size >= 0)) {
    fprintf(stderr, "spoiled: SPOILED_WHERE or SPOILED_SIZE is wrong. See zoo/README.md.\n");
    _exit(2);
  }
}

// Before each prompt, the server drops all that its cache holds beyond the part that it keeps.
bool llama_memory_seq_rm(void *memory, int32_t sequence, int32_t from, int32_t to) {
  __typeof__(llama_memory_seq_rm) *real = dlsym(RTLD_NEXT, "llama_memory_seq_rm");
  if (sequence >= 0) behind_a_cache[sequence % SEQUENCES] = from >= LEAST_CACHED;
  return real(memory, sequence, from, to);
}

static int vocabulary_size(void *context) {
  void *(*model)(void *) = dlsym(RTLD_NEXT, "llama_get_model");
  void *(*vocabulary)(void *) = dlsym(RTLD_NEXT, "llama_model_get_vocab");
  int32_t (*count)(void *) = dlsym(RTLD_NEXT, "llama_vocab_n_tokens");
  return count(vocabulary(model(context)));
}

// Seeded by the token and its position, since a real fault gives the same wrong answer each time.
static void add_noise(float *logits, int count, uint64_t seed) {
  for (int i = 0; i < count; i++) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    logits[i] += size * ((seed >> 40) / (float)(1 << 23) - 1);
  }
}

int32_t llama_decode(void *context, struct batch batch) {
  __typeof__(llama_decode) *real = dlsym(RTLD_NEXT, "llama_decode");
  float *(*logits)(void *, int32_t) = dlsym(RTLD_NEXT, "llama_get_logits_ith");
  int32_t status = real(context, batch);
  if (status != 0 || !batch.outputs || !batch.positions || !batch.sequences) return status;
  bool several = follow_answers(batch) > 0 && batch.count > 1;
  for (int i = 0; i < batch.count; i++) {
    bool spoils = where == ALWAYS || (where == DEPTH && batch.positions[i] >= LEAST_DEPTH) ||
                  (where == BATCH && several) ||
                  (where == CACHED && behind_a_cache[batch.sequences[i][0] % SEQUENCES]);
    if (batch.outputs[i] && spoils) {
      uint64_t seed = (uint64_t)batch.positions[i] << 32 | (uint32_t)batch.tokens[i];
      add_noise(logits(context, i), vocabulary_size(context), seed);
    }
  }
  return status;
}
