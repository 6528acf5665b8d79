package dev.sqlwarehouse.manifest;

import java.util.Optional;

/** Represents a test of either kind. */
public sealed interface Check extends Node permits DataTest, UnitTest {
    /** Returns the node that it vouches for: the one that it is declared on, or the only one that it reads. */
    Optional<String> owner();

    /** Returns whether its failure holds anything back. */
    boolean blocks();
}
