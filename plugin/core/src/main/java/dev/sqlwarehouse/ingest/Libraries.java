package dev.sqlwarehouse.ingest;

/** Puts the libraries that only some pipes or goals need on the class path. */
@FunctionalInterface
public interface Libraries {
    /** Each is {@code groupId:artifactId} of a dependency that the plugin's POM declares as provided. */
    void require(String... mavenCoordinates);
}
