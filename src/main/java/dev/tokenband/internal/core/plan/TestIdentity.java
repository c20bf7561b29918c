package dev.tokenband.internal.core.plan;

import java.nio.file.Path;

/**
 * Which test this is.
 *
 * @param name the class and method, such as com.example.SpeedTest#decode
 * @param invocation which invocation of a repeated or parameterized test, or empty
 * @param folder where its files go
 * @param repeatCommand the command that runs it again
 */
public record TestIdentity(String name, String invocation, Path folder, String repeatCommand) {}
