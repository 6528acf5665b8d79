package dev.sqlwarehouse.libraries;

import java.nio.file.Path;
import java.util.List;

/** Puts the libraries that only some pipes or goals need on the class path. */
@FunctionalInterface
public interface Libraries {
    /** Returns the jars on the class path as it then is, where those are known. */
    List<Path> require(Library library);
}
