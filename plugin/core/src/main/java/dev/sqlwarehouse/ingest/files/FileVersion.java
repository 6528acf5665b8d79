package dev.sqlwarehouse.ingest.files;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Names a file's unpacked content by its length and two unrelated CRCs. They run in hardware, where a digest would take as long
 * as parsing the file.
 *
 * @param starts the known versions with which the content begins, longest first
 */
public record FileVersion(String whole, List<String> starts) {
    private static final int BUFFER = 1 << 16;
    private static final byte[] GZIP = {0x1f, (byte) 0x8b};
    private static final Pattern SPELLING = Pattern.compile("(\\d+)-\\p{XDigit}{16}");

    /** Reads the content once. {@code sizes} are the lengths of the {@code known} versions. */
    public static FileVersion of(Path content, NavigableSet<Long> sizes, Predicate<String> known) throws IOException {
        FileVersion stored;
        boolean packed;
        try (var bytes = new PushbackInputStream(Files.newInputStream(content), GZIP.length)) {
            byte[] start = bytes.readNBytes(GZIP.length);
            bytes.unread(start);
            packed = Arrays.equals(start, GZIP);
            stored = of(bytes, sizes, known);
        }
        // Older ledgers name a gzip file by its packed bytes.
        if (!packed || known.test(stored.whole()) || !stored.starts().isEmpty()) {
            return stored;
        }
        try (InputStream bytes = Files.newInputStream(content);
                InputStream unpacked = new GZIPInputStream(bytes, BUFFER)) {
            return of(unpacked, sizes, known);
        } catch (EOFException | ZipException damaged) {
            // The reader of its records refuses it, with the advice that fits.
            return stored;
        }
    }

    /** Reads the content to compare it with one version. */
    public static FileVersion against(String version, Path content) throws IOException {
        return of(content, new TreeSet<>(Set.of(sizeOf(version))), version::equals);
    }

    /** Returns the length of the content, or -1 for a version that is not a file's. */
    public static long sizeOf(String version) {
        Matcher parts = SPELLING.matcher(version);
        return parts.matches() ? Long.parseLong(parts.group(1)) : -1;
    }

    private static FileVersion of(InputStream bytes, NavigableSet<Long> sizes, Predicate<String> known)
            throws IOException {
        var one = new CRC32C();
        var other = new CRC32();
        List<String> starts = new ArrayList<>();
        byte[] buffer = new byte[BUFFER];
        long length = 0;
        int breaks = 0;
        for (int read; (read = bytes.readNBytes(buffer, 0, BUFFER)) > 0; length += read) {
            int from = 0;
            for (long size : sizes.subSet(length, true, length + read, false)) {
                int to = (int) (size - length);
                one.update(buffer, from, to - from);
                other.update(buffer, from, to - from);
                for (; breaks < 2 && from < to; from++) {
                    breaks += buffer[from] == '\n' ? 1 : 0;
                }
                from = to;
                // Unrelated files may share a header and the first characters of a row.
                boolean hasWholeRow =
                        breaks >= 2 || to == 0 || buffer[to - 1] == '\n' || buffer[to] == '\n' || buffer[to] == '\r';
                if (hasWholeRow && known.test(spell(size, one, other))) {
                    starts.add(0, spell(size, one, other));
                }
            }
            one.update(buffer, from, read - from);
            other.update(buffer, from, read - from);
            breaks = read == BUFFER ? 2 : breaks;
        }
        return new FileVersion(spell(length, one, other), starts);
    }

    private static String spell(long length, CRC32C one, CRC32 other) {
        return length + "-" + HexFormat.of().toHexDigits((one.getValue() << 32) | other.getValue());
    }
}
