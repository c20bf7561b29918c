package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.measure.Sample;

/** The same work, done by each side. */
record SamplePair(Sample candidate, Sample reference) {}
