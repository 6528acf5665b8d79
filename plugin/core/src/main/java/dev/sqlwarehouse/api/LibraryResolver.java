package dev.sqlwarehouse.api;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Fetches the libraries that only some projects need, such as Kafka's client. An application just has them on its class path. */
@FunctionalInterface
public interface LibraryResolver {
    /**
     * Adds libraries to the class path of {@code warehouse-core}, in the versions that its POM declares as provided.
     *
     * @param coordinates the {@code groupId:artifactId} of each
     * @return all the jars that are then on that class path
     * @throws IOException if one cannot be had
     */
    List<Path> require(List<String> coordinates) throws IOException;
}
