package dev.tokenband.internal.measure.scenario;

/**
 * Which script to make.
 *
 * @param sample which repeat it belongs to, from 0
 * @param index its place within that sample, from 0
 * @param serial unique in the server's life, so that a prompt made from it is in no cache
 * @param underLoad whether other requests run meanwhile, so that it must be cheap to make
 */
public record ScriptId(int sample, int index, int serial, boolean underLoad) {}
