package dev.sqlwarehouse.api;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * Says how far a running node is.
 *
 * @param nodeId its id, such as {@code model.shop.orders}
 * @param elapsed the time since it started
 * @param phase what it is doing now
 * @param percent how much of its present statement or of its files is done, where the engine or the files tell that
 */
public record NodeProgress(String nodeId, Duration elapsed, Phase phase, OptionalInt percent) {}
