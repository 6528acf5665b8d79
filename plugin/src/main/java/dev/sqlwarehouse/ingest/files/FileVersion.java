package dev.sqlwarehouse.ingest.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;

/**
 * Names a file's content by its length and two unrelated CRCs. They run in hardware, where a digest would take as long
 * as parsing the file.
 */
public final class FileVersion {
    private static final int SHORTEST_GZIP = 18;
    private static final Pattern SPELLING = Pattern.compile("(\\d+)-\\p{XDigit}{16}");

    private FileVersion() {}

    public static String of(Path content) throws IOException {
        return ofFirst(Long.MAX_VALUE, Files.newInputStream(content));
    }

    /** Returns the version of what a gzip file holds, if its trailer gives one of the {@code wanted} lengths. */
    public static Optional<String> unpacked(Path content, LongPredicate wanted) throws IOException {
        try (InputStream bytes = Files.newInputStream(content)) {
            if (Files.size(content) < SHORTEST_GZIP
                    || (bytes.read() | bytes.read() << 8) != GZIPInputStream.GZIP_MAGIC) {
                return Optional.empty();
            }
            bytes.skipNBytes(Files.size(content) - 6);
            int length = ByteBuffer.wrap(bytes.readNBytes(4))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .getInt();
            if (!wanted.test(Integer.toUnsignedLong(length))) {
                return Optional.empty();
            }
        }
        try (InputStream packed = Files.newInputStream(content)) {
            return Optional.of(ofFirst(Long.MAX_VALUE, new GZIPInputStream(packed)));
        }
    }

    /** Whether the content starts with all of that version's. */
    public static boolean continues(Path content, String version) throws IOException {
        return ofFirst(sizeOf(version), Files.newInputStream(content)).equals(version);
    }

    /** Returns the length of the content, or -1 for a version that is not a file's. */
    public static long sizeOf(String version) {
        Matcher parts = SPELLING.matcher(version);
        return parts.matches() ? Long.parseLong(parts.group(1)) : -1;
    }

    private static String ofFirst(long most, InputStream bytes) throws IOException {
        var one = new CRC32C();
        var other = new CRC32();
        byte[] buffer = new byte[1 << 16];
        long length = 0;
        try (bytes) {
            for (int read; (read = bytes.readNBytes(buffer, 0, (int) Math.min(buffer.length, most - length))) > 0; ) {
                one.update(buffer, 0, read);
                other.update(buffer, 0, read);
                length += read;
            }
        }
        return length + "-" + HexFormat.of().toHexDigits((one.getValue() << 32) | other.getValue());
    }
}
