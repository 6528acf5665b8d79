package dev.sqlwarehouse.project;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.File;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/**
 * Turns paths into text and back as UTF-8, whatever the locale. In an ASCII locale, which is cron's, Java garbles other letters in a
 * path's text and refuses them in a new path. A path's URI keeps its bytes.
 */
public final class Utf8Paths {
    private Utf8Paths() {}

    /** Returns the path with forward slashes. Bytes that are not UTF-8 give a text that {@link #requireReadable} refuses. */
    public static String text(Path path) {
        String plain = path.toString().replace(File.separatorChar, '/');
        if (isAscii(plain)) {
            return plain;
        }
        List<String> names = List.of(path.toUri().getPath().split("/"));
        String root = Objects.toString(path.getRoot(), "").replace(File.separatorChar, '/');
        return root + String.join("/", names.subList(names.size() - path.getNameCount(), names.size()));
    }

    /** Returns whether the locale has the letters of this path. */
    public static boolean isLegible(Path path) {
        return path.toString().indexOf('\ufffd') < 0;
    }

    public static String requireReadable(String text) {
        if (text.indexOf('\ufffd') >= 0) {
            throw new WarehouseException(
                    Location.of(text), "the name of this file or of its folder is not UTF-8", "rename it");
        }
        return text;
    }

    /** {@code text} has forward slashes, and may be absolute. */
    public static Path resolve(Path base, String text) {
        if (isAscii(text)) {
            return base.resolve(text);
        }
        Path path = base;
        for (String name : text.split("(?<=[^/]/|^/)(?!/)", -1)) {
            path = isAscii(name) ? path.resolve(name) : path.resolve(named(name.replace("/", "")));
        }
        return path;
    }

    private static Path named(String name) {
        String escaped = HexFormat.of().withPrefix("%").formatHex(name.getBytes(StandardCharsets.UTF_8));
        return requireNonNull(Path.of(URI.create("file:///" + escaped)).getFileName());
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(character -> character < 0x80);
    }
}
