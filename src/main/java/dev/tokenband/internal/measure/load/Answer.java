package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;

/** One finished request of a stream. */
record Answer(Request ask, Response response, ChunkTimes trace, long endedNanos) {}
