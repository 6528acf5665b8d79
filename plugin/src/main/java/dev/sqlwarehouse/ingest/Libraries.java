package dev.sqlwarehouse.ingest;

/** Puts the clients that only some pipes need on the class path. */
@FunctionalInterface
public interface Libraries {
    /** Each is {@code groupId:artifactId} of a dependency that the plugin's POM declares as provided. */
    void require(String... mavenCoordinates);
}
