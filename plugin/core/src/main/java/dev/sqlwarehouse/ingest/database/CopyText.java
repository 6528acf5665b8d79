package dev.sqlwarehouse.ingest.database;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a row of PostgreSQL's COPY in its text format. */
final class CopyText {
    private CopyText() {}

    static void split(byte[] line, List<@Nullable String> cells) {
        int start = 0;
        int cell = 0;
        boolean escaped = false;
        for (int at = 0; at < line.length; at++) {
            if (line[at] == '\t' || line[at] == '\n') {
                String text = new String(line, start, at - start, StandardCharsets.UTF_8);
                cells.set(cell++, escaped ? unescape(text) : text);
                start = at + 1;
                escaped = false;
            } else if (line[at] == '\\') {
                escaped = true;
            }
        }
    }

    private static @Nullable String unescape(String text) {
        if (text.equals("\\N")) {
            return null;
        }
        var plain = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            char character = text.charAt(at);
            plain.append(
                    character != '\\'
                            ? character
                            : switch (text.charAt(++at)) {
                                case 'b' -> '\b';
                                case 'f' -> '\f';
                                case 'n' -> '\n';
                                case 'r' -> '\r';
                                case 't' -> '\t';
                                case 'v' -> (char) 11;
                                default -> text.charAt(at);
                            });
        }
        return plain.toString();
    }
}
