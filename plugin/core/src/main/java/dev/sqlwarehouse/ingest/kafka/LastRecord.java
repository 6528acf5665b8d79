package dev.sqlwarehouse.ingest.kafka;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Identifies the last record that was read from a partition. A broker that loses the end of its log gives those offsets to new
 * records, and only this record's absence shows that.
 *
 * @param checksum covers the record's time, key and value
 */
public record LastRecord(long offset, long checksum) {
    private static final Pattern STAMP = Pattern.compile("(\\d+) (\\p{XDigit}{16})");

    /** Returns nothing for the empty stamp of a position that no record has led to. */
    public static Optional<LastRecord> of(String stamp) {
        Matcher parts = STAMP.matcher(stamp);
        return parts.matches()
                ? Optional.of(
                        new LastRecord(Long.parseLong(parts.group(1)), HexFormat.fromHexDigitsToLong(parts.group(2))))
                : Optional.empty();
    }

    static LastRecord of(long offset, long time, @Nullable ByteBuffer key, @Nullable ByteBuffer value) {
        var content = new CRC32C();
        Stream.of(key, value).filter(Objects::nonNull).forEach(bytes -> content.update(bytes.duplicate()));
        return new LastRecord(offset, (time << 32) | content.getValue());
    }

    public String stamp() {
        return offset + " " + HexFormat.of().toHexDigits(checksum);
    }
}
