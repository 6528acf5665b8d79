package dev.sqlwarehouse.manifest;

import java.util.Optional;

/** A test of either kind. */
public sealed interface Check extends Node permits DataTest, UnitTest {
    /** The node that it vouches for: the one that it is declared on, or the only one that it reads. */
    Optional<String> owner();

    /** Whether its failure holds anything back. */
    boolean blocks();
}
