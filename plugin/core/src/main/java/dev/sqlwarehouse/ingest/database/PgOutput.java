package dev.sqlwarehouse.ingest.database;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the keys of the changed rows in the messages of PostgreSQL's {@code pgoutput}, protocol 1. */
final class PgOutput {
    /** Hears what the messages say. */
    interface Listener {
        void begin(int transaction);

        default void key(List<String> values) {}

        /** The table was truncated, or a change does not show its key. */
        default void unknownRows() {}

        void commit(long end);
    }

    private final List<String> key;
    private final Listener listener;
    private final Map<Integer, List<String>> columnsByTable = new HashMap<>();

    PgOutput(List<String> key, Listener listener) {
        this.key = key;
        this.listener = listener;
    }

    void read(ByteBuffer message) {
        switch (message.get()) {
            case 'B' -> listener.begin(message.getInt(1 + 2 * Long.BYTES));
            case 'C' -> listener.commit(message.getLong(2 + Long.BYTES));
            case 'R' -> relation(message);
            case 'I', 'U', 'D' -> change(message);
            case 'T' -> listener.unknownRows();
            default -> {}
        }
    }

    private void relation(ByteBuffer message) {
        int table = message.getInt();
        name(message);
        name(message);
        message.get();
        List<String> columns = new ArrayList<>();
        for (int left = message.getShort(); left > 0; left--) {
            message.get();
            columns.add(name(message));
            message.getLong();
        }
        columnsByTable.put(table, columns);
    }

    private static String name(ByteBuffer message) {
        int start = message.position();
        int end = start;
        while (message.get(end) != 0) {
            end++;
        }
        message.position(end + 1);
        return StandardCharsets.UTF_8.decode(message.slice(start, end - start)).toString();
    }

    /** An update has its old key too if that changed. A long value that stayed is left out of the new row, and so is kept from the old. */
    private void change(ByteBuffer message) {
        List<String> columns = requireNonNull(columnsByTable.get(message.getInt()));
        @Nullable String[] values = new String[key.size()];
        while (message.hasRemaining()) {
            message.get();
            for (int index = 0, count = message.getShort(); index < count; index++) {
                if (message.get() == 't') {
                    int length = message.getInt();
                    int place = key.indexOf(columns.get(index));
                    if (place >= 0) {
                        values[place] = StandardCharsets.UTF_8
                                .decode(message.slice(message.position(), length))
                                .toString();
                    }
                    message.position(message.position() + length);
                }
            }
            List<String> known = Stream.of(values).flatMap(Stream::ofNullable).toList();
            if (known.size() == key.size()) {
                listener.key(known);
            } else {
                listener.unknownRows();
            }
        }
    }
}
