package dev.sqlwarehouse.ingest;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The bytes of a text after its byte order mark, and the encoding that the mark named, if there was one. */
public record UnmarkedText(InputStream bytes, Optional<Charset> encoding) implements AutoCloseable {
    private static final int LONGEST_MARK = 4;

    /** The mark of UTF-32LE begins with that of UTF-16LE, so it is tried first. */
    private static final List<Charset> MARKED = List.of(
            StandardCharsets.UTF_8,
            Charset.forName("UTF-32LE"),
            Charset.forName("UTF-32BE"),
            StandardCharsets.UTF_16LE,
            StandardCharsets.UTF_16BE);

    /** Takes over the stream, and closes it if it cannot be read. */
    public static UnmarkedText of(InputStream content) throws IOException {
        try {
            var bytes = new PushbackInputStream(content, LONGEST_MARK);
            byte[] start = bytes.readNBytes(LONGEST_MARK);
            for (Charset encoding : MARKED) {
                byte[] mark = "\uFEFF".getBytes(encoding);
                if (Arrays.equals(start, 0, Math.min(start.length, mark.length), mark, 0, mark.length)) {
                    bytes.unread(start, mark.length, start.length - mark.length);
                    return new UnmarkedText(bytes, Optional.of(encoding));
                }
            }
            bytes.unread(start);
            return new UnmarkedText(bytes, Optional.empty());
        } catch (IOException failure) {
            content.close();
            throw failure;
        }
    }

    public boolean mayBeUtf8() {
        return encoding.map(StandardCharsets.UTF_8::equals).orElse(true);
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
