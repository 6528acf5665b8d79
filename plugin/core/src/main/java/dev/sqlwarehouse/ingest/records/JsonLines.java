package dev.sqlwarehouse.ingest.records;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Splits a file into lines as bytes, so that a line that is not UTF-8 spoils only itself. */
final class JsonLines {
    private static final int MOST_LINE_MEGABYTES = 16;

    private JsonLines() {}

    /** Takes a line that is not blank, without its ending. */
    interface Listener {
        void accept(long line, byte[] buffer, int start, int end);
    }

    static void read(InputStream content, Location file, Listener listener) throws IOException {
        byte[] buffer = new byte[1 << 16];
        int filled = 0;
        long line = 1;
        for (int read; (read = content.read(buffer, filled, buffer.length - filled)) >= 0; ) {
            int start = 0;
            for (int at = filled; at < filled + read; at++) {
                if (buffer[at] == '\n') {
                    hand(line++, buffer, start, at, listener);
                    start = at + 1;
                }
            }
            filled += read - start;
            System.arraycopy(buffer, start, buffer, 0, filled);
            if (filled >= MOST_LINE_MEGABYTES << 20) {
                throw new WarehouseException(
                        file.atLine((int) line),
                        "the line is longer than the limit of " + MOST_LINE_MEGABYTES + " MB",
                        "write one JSON object a line");
            }
            buffer = filled == buffer.length ? Arrays.copyOf(buffer, filled * 2) : buffer;
        }
        hand(line, buffer, 0, filled, listener);
    }

    private static void hand(long line, byte[] buffer, int start, int end, Listener listener) {
        int stop = end;
        while (stop > start && (buffer[stop - 1] == '\r' || buffer[stop - 1] == ' ' || buffer[stop - 1] == '\t')) {
            stop--;
        }
        if (stop > start) {
            listener.accept(line, buffer, start, stop);
        }
    }
}
