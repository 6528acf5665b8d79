package dev.sqlwarehouse.ingest.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** The lines near the start of a file, less the first, which may be a header. They tell a corrected file from a new one. */
public record FileLines(Set<Long> hashes) {
    private static final int MOST_BYTES = 1 << 20;

    public static FileLines of(Path content) throws IOException {
        Set<Long> hashes = new HashSet<>();
        try (InputStream bytes = FileVersion.unpack(content)) {
            boolean first = true;
            long hash = 0;
            for (byte next : bytes.readNBytes(MOST_BYTES)) {
                if (next == '\n' || next == '\r') {
                    hashes.add(first ? 0 : hash);
                    first = false;
                    hash = 0;
                } else if (next < 0 || Character.isLetterOrDigit(next)) {
                    // Quotes and delimiters are left out, since a spreadsheet rewrites them when it saves.
                    hash = hash * 1_000_003 + next;
                }
            }
            hashes.add(first ? 0 : hash);
        }
        hashes.remove(0L);
        return new FileLines(hashes);
    }

    /** Returns whether half of the lines of the shorter file are also in the other. */
    public boolean overlap(FileLines other) {
        long shared = hashes.stream().filter(other.hashes::contains).count();
        return shared > 0 && 2 * shared >= Math.min(hashes.size(), other.hashes.size());
    }
}
