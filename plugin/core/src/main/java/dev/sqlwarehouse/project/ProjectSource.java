package dev.sqlwarehouse.project;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says where a project's files come from. Paths are relative to its directory, with forward slashes. */
public interface ProjectSource {
    /** Lists the project's own files in path order, then those of its packages, and every folder. */
    record Listing(List<String> files, Set<String> folders) {}

    Listing list();

    /** Reads a listed template or YAML file. Several threads may ask at once. */
    TextFile read(String path);

    /** Returns where a listed seed lies, since it is read as a stream each time that it is needed. */
    Path locate(String path);

    /** Returns the text, as it is saved, of a file that a template includes. Empty unless the project has it. */
    Optional<String> include(String path) throws IOException;
}
