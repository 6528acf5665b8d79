package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.sql.SqlScanner;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Represents a template or YAML file. Its path is relative to the project's directory, with forward slashes. */
public record TextFile(String path, String text) {
    private static final int LARGEST_MEGABYTES = 16;

    public static TextFile read(Path file, String path) {
        try {
            if (Files.size(file) > LARGEST_MEGABYTES * 1024L * 1024) {
                throw new WarehouseException(
                        Location.of(path),
                        "the file is larger than the limit of " + LARGEST_MEGABYTES + " MB",
                        "split it, or load data as a seed");
            }
            String text = Files.readString(file);
            if (text.indexOf('\0') >= 0) {
                throw notUtf8(path);
            }
            // One kind of line end, so that a checkout's operating system does not change the SQL.
            return new TextFile(
                    path,
                    text.substring(text.startsWith("\uFEFF") ? 1 : 0)
                            .replace("\r\n", "\n")
                            .replace('\r', '\n'));
        } catch (CharacterCodingException otherEncoding) {
            throw notUtf8(path);
        } catch (IOException unreadable) {
            throw new WarehouseException(Location.of(path), "cannot read the file: " + unreadable, "");
        }
    }

    private static WarehouseException notUtf8(String path) {
        return new WarehouseException(
                Location.of(path), "the file is not UTF-8 text", "save it with the encoding UTF-8");
    }

    public Location location() {
        return Location.of(path);
    }

    /** Returns where the pattern's first match ends, or the file as a whole. */
    public Location locate(Pattern pattern) {
        Matcher match = pattern.matcher(text);
        return match.find() ? location().atLine(SqlScanner.lineAt(text, match.end())) : location();
    }

    /** Returns where {@code name} is first the argument of a call such as {@code ref}. */
    public Location locateArgument(String name) {
        return locate(Pattern.compile("['\"]" + Pattern.quote(name) + "['\"]\\s*\\)"));
    }

    /** Returns where {@code snippet} first stands, or the file as a whole. */
    public Location locate(String snippet) {
        int offset = text.indexOf(snippet);
        return offset < 0 ? location() : location().atLine(SqlScanner.lineAt(text, offset));
    }
}
