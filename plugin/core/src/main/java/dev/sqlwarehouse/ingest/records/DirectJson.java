package dev.sqlwarehouse.ingest.records;

import dev.sqlwarehouse.engine.load.CsvOut;
import dev.sqlwarehouse.ingest.values.PlainSpelling;
import dev.sqlwarehouse.project.CsvOptions;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Loads JSON Lines that have no bad record. It reads a flat object without escapes itself, and leaves any other line to the parser. */
final class DirectJson implements JsonLines.Listener, RecordSink {
    private static final int NOT_FLAT = -1;
    private static final int MOST_KEYS = 500;
    private static final int LONGEST_NUMBER = 100;
    private static final byte[] NULL = "null".getBytes(StandardCharsets.US_ASCII);

    /** Holds a key as the file spells it, with the columns that read it. */
    @SuppressWarnings("ArrayRecordComponent") // never compared, and read for every value
    private record Key(byte[] name, boolean flat, int[] columns) {}

    private final JsonRecords parser;
    private final List<RecordShape.Slot> slots;
    private final DirectCell[] cells;
    private final DirectTarget target;
    private final CsvOut out;
    private final List<Key> keys = new ArrayList<>();
    private final long[] lines;
    private final int[] starts;
    private final int[] ends;
    private final boolean[] strings;
    private final boolean[] everFound;
    private int nextKey;

    DirectJson(JsonRecords parser, RecordShape shape, CsvOptions options, DirectTarget target, CsvOut out) {
        this.parser = parser;
        this.slots = shape.slots();
        this.cells = slots.stream()
                .map(slot -> new DirectCell(slot, shape.columnOf(slot).type(), options, false))
                .toArray(DirectCell[]::new);
        this.target = target;
        this.out = out;
        this.lines = new long[cells.length];
        this.starts = new int[cells.length];
        this.ends = new int[cells.length];
        this.strings = new boolean[cells.length];
        this.everFound = new boolean[cells.length];
    }

    @Override
    public void accept(long line, byte[] bytes, int start, int end) {
        if (end - start > DirectTarget.LONGEST_RECORD) {
            throw new NotClean("a record is too long");
        }
        if (!findValues(line, bytes, start, end)) {
            parser.read(line, ByteBuffer.wrap(bytes, start, end - start), JsonRecords.Envelope.NONE, this);
            return;
        }
        try {
            for (int column = 0; column < cells.length; column++) {
                write(column, lines[column] == line, bytes);
            }
        } catch (BadRecord bad) {
            throw new NotClean(bad.reason());
        }
        target.endRow(out, line);
    }

    private void write(int column, boolean found, byte[] bytes) throws BadRecord {
        if (found && !everFound[column]) {
            everFound[column] = true;
            parser.noteFound(slots.get(column));
        }
        if (!found || (!strings[column] && bytes[starts[column]] == 'n')) {
            out.bare(bytes, 0, 0);
        } else if (strings[column]) {
            cells[column].text(bytes, starts[column], ends[column], out);
        } else {
            cells[column].literal(bytes, starts[column], ends[column], out);
        }
    }

    /** Returns whether the line is a flat object, in which some column has a value and none has two. */
    private boolean findValues(long line, byte[] bytes, int start, int end) {
        boolean matched = false;
        int at = start;
        for (byte opener = '{'; at < end && bytes[at] == opener; opener = ',') {
            at = afterSpaces(bytes, at + 1, end);
            int keyEnd = endOfString(bytes, at, end);
            Key key = keyEnd == NOT_FLAT ? null : keyOf(bytes, at + 1, keyEnd);
            if (key == null || !key.flat() || keyEnd + 1 >= end || bytes[keyEnd + 1] != ':') {
                return false;
            }
            at = afterSpaces(bytes, keyEnd + 2, end);
            boolean string = at < end && bytes[at] == '"';
            int valueEnd = string ? endOfString(bytes, at, end) : endOfLiteral(bytes, at, end);
            if (valueEnd == NOT_FLAT) {
                return false;
            }
            for (int column : key.columns()) {
                if (lines[column] == line) {
                    return false;
                }
                lines[column] = line;
                strings[column] = string;
                starts[column] = string ? at + 1 : at;
                ends[column] = valueEnd;
                matched = true;
            }
            at = afterSpaces(bytes, string ? valueEnd + 1 : valueEnd, end);
        }
        return matched && at == end - 1 && bytes[at] == '}';
    }

    /** Keys mostly come in the order of the last record. */
    private @Nullable Key keyOf(byte[] bytes, int from, int to) {
        for (int tried = 0; tried < keys.size(); tried++) {
            nextKey = nextKey < keys.size() ? nextKey : 0;
            Key key = keys.get(nextKey++);
            if (Arrays.equals(bytes, from, to, key.name(), 0, key.name().length)) {
                return key;
            }
        }
        if (keys.size() == MOST_KEYS || to - from > LONGEST_NUMBER) {
            return null;
        }
        Optional<List<RecordShape.Slot>> readers =
                parser.slotsOf(new String(bytes, from, to - from, StandardCharsets.UTF_8));
        keys.add(new Key(
                Arrays.copyOfRange(bytes, from, to),
                readers.filter(some ->
                                some.stream().noneMatch(slot -> slot.converter().holdsJson()))
                        .isPresent(),
                readers.orElse(List.of()).stream().mapToInt(slots::indexOf).toArray()));
        return keys.get(keys.size() - 1);
    }

    private static int afterSpaces(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end && bytes[at] == ' ') {
            at++;
        }
        return at;
    }

    /** Returns where the closing quote stands. */
    private static int endOfString(byte[] bytes, int quote, int end) {
        if (quote >= end || bytes[quote] != '"') {
            return NOT_FLAT;
        }
        boolean wide = false;
        for (int at = quote + 1; at < end; at++) {
            byte character = bytes[at];
            if (character <= '"' || character == '\\') {
                if (character == '"') {
                    if (wide) {
                        DirectCell.requireUtf8(bytes, quote, at);
                    }
                    return at;
                }
                if (character == '\\' || (character >= 0 && character < ' ')) {
                    return NOT_FLAT;
                }
                wide |= character < 0;
            }
        }
        return NOT_FLAT;
    }

    private static int endOfLiteral(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end && bytes[at] != ',' && bytes[at] != '}' && bytes[at] != ' ') {
            at++;
        }
        return PlainSpelling.isNumber(bytes, from, at, LONGEST_NUMBER, LONGEST_NUMBER, LONGEST_NUMBER)
                        || PlainSpelling.isBoolean(bytes, from, at)
                        || Arrays.equals(bytes, from, at, NULL, 0, NULL.length)
                ? at
                : NOT_FLAT;
    }

    @Override
    public void accept(long position, @Nullable String[] values) {
        slots.forEach(slot -> out.text(values[slot.index()]));
        target.endRow(out, position);
    }

    @Override
    public void reject(long position, String record, BadRecord why) {
        throw new NotClean(why.reason());
    }
}
