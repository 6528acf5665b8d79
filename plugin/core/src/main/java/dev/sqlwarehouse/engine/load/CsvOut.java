package dev.sqlwarehouse.engine.load;

import static java.util.stream.Collectors.joining;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV in UTF-8, for an engine's own loader. Only NULL is an empty cell, so all text is quoted. */
public final class CsvOut {
    private static final int BUFFER = 1 << 17;

    /** Takes the first bytes of a buffer that is then used again. */
    public interface Sink {
        void write(byte[] bytes, int length);
    }

    private final byte[] ending;
    private final Sink sink;
    private byte[] buffer = new byte[BUFFER];
    private int filled;

    /** {@code constants} end every row. */
    public CsvOut(List<@Nullable String> constants, Sink sink) {
        this.sink = sink;
        this.ending = constants.stream()
                .map(cell -> "," + quote(cell))
                .collect(joining("", "", "\n"))
                .getBytes(StandardCharsets.UTF_8);
    }

    private static String quote(@Nullable String cell) {
        return cell == null ? "" : '"' + cell.replace("\"", "\"\"") + '"';
    }

    public void text(@Nullable String cell) {
        if (cell == null) {
            reserve(0);
            buffer[filled++] = ',';
            return;
        }
        byte[] bytes = (cell.indexOf('"') < 0 ? cell : cell.replace("\"", "\"\"")).getBytes(StandardCharsets.UTF_8);
        quoted(bytes, 0, bytes.length);
    }

    /** Writes a cell that needs no quotes. */
    public void bare(byte[] bytes, int from, int to) {
        append(bytes, from, to);
        buffer[filled++] = ',';
    }

    /** Writes text whose own quotes are doubled already. */
    public void quoted(byte[] bytes, int from, int to) {
        reserve(1);
        buffer[filled++] = '"';
        append(bytes, from, to);
        buffer[filled++] = '"';
        buffer[filled++] = ',';
    }

    /** Writes a number that is not negative. */
    public void number(long value) {
        reserve(20);
        int digits = 1;
        for (long rest = value / 10; rest > 0; rest /= 10) {
            digits++;
        }
        long rest = value;
        for (int at = filled + digits - 1; at >= filled; at--, rest /= 10) {
            buffer[at] = (byte) ('0' + rest % 10);
        }
        filled += digits;
        buffer[filled++] = ',';
    }

    public void endRow() {
        filled--;
        append(ending, 0, ending.length);
        if (filled >= BUFFER / 2) {
            flush();
        }
    }

    public void flush() {
        sink.write(buffer, filled);
        filled = 0;
    }

    private void append(byte[] bytes, int from, int to) {
        reserve(to - from);
        System.arraycopy(bytes, from, buffer, filled, to - from);
        filled += to - from;
    }

    /** Makes room for the bytes, a closing quote and a comma. */
    private void reserve(int bytes) {
        if (filled + bytes + 2 > buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * (filled + bytes + 2));
        }
    }
}
