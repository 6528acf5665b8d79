package dev.sqlwarehouse.engine.load;

import java.io.IOException;
import java.nio.file.Path;

/** Represents a folder that both the plugin and a server can reach, through which rows travel as files. */
public interface StagingLocation {
    /** Copies a file there under a new name, and returns its address. */
    String put(String name, Path file) throws IOException;

    void remove(String name) throws IOException;
}
