package dev.sqlwarehouse.ingest;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Holds the bytes of a text after its byte order mark, and the encoding that the mark named, if there was one. */
public record UnmarkedText(InputStream bytes, Optional<Charset> encoding) implements AutoCloseable {

    /** Takes over the stream, and closes it if it cannot be read. */
    public static UnmarkedText of(InputStream content) throws IOException {
        try {
            var bytes = BOMInputStream.builder()
                    .setInputStream(content)
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
            return new UnmarkedText(
                    bytes, Optional.ofNullable(bytes.getBOMCharsetName()).map(Charset::forName));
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
