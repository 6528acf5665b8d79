package dev.sqlwarehouse.ingest.records;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.engine.load.CsvOut;
import dev.sqlwarehouse.ingest.UnmarkedText;
import dev.sqlwarehouse.ingest.csv.CsvBody;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.csv.CsvLayout;
import dev.sqlwarehouse.ingest.csv.CsvRow;
import dev.sqlwarehouse.ingest.csv.CsvRows;
import dev.sqlwarehouse.ingest.csv.CsvTotals;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.project.pipe.FileInput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Loads a CSV file in UTF-8 whose every row has the header's fields, quoted as RFC 4180 has it. It gives up on any other. */
final class DirectCsv {
    private static final int INCOMPLETE = -1;

    private final byte delimiter;
    private final int width;
    private final byte[] buffer = new byte[DirectTarget.LONGEST_RECORD];
    private final int[] starts;
    private final int[] ends;
    private final boolean[] quoted;
    private final boolean[] special = new boolean[256];
    private int filled;
    private boolean atEnd;
    private int fields;
    private int lineBreaks;

    private DirectCsv(char delimiter, int width) {
        this.delimiter = (byte) delimiter;
        this.width = width;
        this.starts = new int[width];
        this.ends = new int[width];
        this.quoted = new boolean[width];
        Arrays.fill(special, 0x80, 0x100, true);
        "\"\r\n\0".chars().forEach(character -> special[character] = true);
        special[delimiter] = true;
    }

    static void load(CsvFile file, FileInput input, RecordShape shape, DirectTarget target, Consumer<String> notes) {
        CsvLayout layout = CsvRecords.layoutOf(file, input, shape).orElseThrow(() -> new NotClean("it is empty"));
        CsvRow header = layout.header();
        if (layout.padded()
                || layout.delimiter() > '~'
                || layout.delimiter() == ' '
                || (input.header() && header.extent() != header.size())
                || !file.options().encoding().equals(StandardCharsets.UTF_8)) {
            throw new NotClean("its layout needs care");
        }
        layout.notes().forEach(notes);
        List<FieldPositions.Bound> bound =
                FieldPositions.of(shape, layout.names(), file.location().atLine(header.line()), notes);
        target.copy(shape, bound.stream().map(FieldPositions.Bound::slot).toList(), out -> {
            try (var text = UnmarkedText.of(file.bytes().open())) {
                if (!text.mayBeUtf8()) {
                    throw new NotClean("it is not UTF-8");
                }
                var rows = new DirectCsv(layout.delimiter(), header.size());
                DirectCell[] cells = bound.stream()
                        .map(column -> new DirectCell(
                                column.slot(),
                                shape.columnOf(column.slot()).type(),
                                file.options(),
                                layout.delimiter() == ';'))
                        .toArray(DirectCell[]::new);
                int[] positions =
                        bound.stream().mapToInt(FieldPositions.Bound::position).toArray();
                byte[] secondName = requireNonNullElse(input.header() ? header.field(1) : null, "")
                        .getBytes(StandardCharsets.UTF_8);
                byte[] end = rows.read(text.bytes(), header.line(), input.header(), line -> {
                    if (secondName.length > 0 && rows.hasAt(1, secondName)) {
                        throw new NotClean("it may repeat its header");
                    }
                    rows.write(cells, positions, out);
                    target.endRow(out, line);
                });
                List<CsvRow> last = rowsOf(
                        new CsvFile(() -> new ByteArrayInputStream(end), file.location(), file.options()), layout);
                if (last.isEmpty()
                        || (input.header() && CsvBody.mayEndInFooter(file, layout, last.get(last.size() - 1)))
                        || CsvTotals.areIn(file, layout, last)) {
                    throw new NotClean("it has totals, or may end in a footer");
                }
            }
        });
    }

    private static List<CsvRow> rowsOf(CsvFile part, CsvLayout layout) {
        try (var rows = new CsvRows(part, layout.delimiter(), false)) {
            return Stream.generate(rows::next).takeWhile(Objects::nonNull).toList();
        }
    }

    private interface RowListener {
        void at(long line) throws BadRecord;
    }

    /** Returns the last records as the file has them. */
    private byte[] read(InputStream content, int firstLine, boolean skipsFirst, RowListener listener)
            throws IOException, BadRecord {
        refill(content, 0);
        int at = skipLines(firstLine - 1);
        long line = firstLine;
        var last = new ByteArrayOutputStream();
        int lastStart = INCOMPLETE;
        boolean ended = false;
        while (at < filled || !atEnd) {
            int next = split(at);
            if (next == INCOMPLETE) {
                if (lastStart != INCOMPLETE) {
                    last.reset();
                    last.write(buffer, lastStart, at - lastStart);
                }
                lastStart = INCOMPLETE;
                refill(content, at);
                at = 0;
                continue;
            }
            if (width > 1 && fields == 1 && starts[0] == ends[0] && !quoted[0]) {
                ended = true;
            } else if (ended || fields != width || isBlank()) {
                throw new NotClean("line " + line + " is blank or ragged, or follows a blank one");
            } else if (line > firstLine || !skipsFirst) {
                listener.at(line);
                // The records of a buffer's last quarter are enough to compare a total with.
                lastStart = lastStart == INCOMPLETE || (!atEnd && at < buffer.length * 3 / 4) ? at : lastStart;
            }
            line += lineBreaks;
            at = next;
        }
        if (lastStart != INCOMPLETE) {
            last.write(buffer, lastStart, at - lastStart);
        }
        return last.toByteArray();
    }

    private void refill(InputStream content, int keptFrom) throws IOException {
        if (atEnd || (keptFrom == 0 && filled == buffer.length)) {
            throw new NotClean("a record is too long, or a quote never closes");
        }
        System.arraycopy(buffer, keptFrom, buffer, 0, filled - keptFrom);
        filled -= keptFrom;
        filled += content.readNBytes(buffer, filled, buffer.length - filled);
        atEnd = filled < buffer.length;
    }

    private int skipLines(int lines) {
        int at = 0;
        for (int left = lines; left > 0; at++) {
            if (at + 1 >= filled || buffer[at] == 0 || (buffer[at] == '\r' && buffer[at + 1] != '\n')) {
                throw new NotClean("the lines above its header need care");
            }
            left -= buffer[at] == '\n' ? 1 : 0;
        }
        return at;
    }

    /** Finds the fields of the record that starts here, and returns where the next one does. */
    private int split(int from) {
        byte[] bytes = buffer;
        boolean[] stops = special;
        int end = filled;
        boolean wide = false;
        fields = 0;
        lineBreaks = 1;
        for (int at = from; ; at++) {
            if (fields == width) {
                throw new NotClean("a row has too many fields");
            }
            boolean inQuotes = at < end && bytes[at] == '"';
            at += inQuotes ? 1 : 0;
            starts[fields] = at;
            for (; ; at++) {
                while (at < end && !stops[bytes[at] & 0xff]) {
                    at++;
                }
                if (at + 2 >= end && !atEnd) {
                    return INCOMPLETE;
                }
                if (at == end && inQuotes) {
                    return INCOMPLETE;
                }
                byte stop = at == end ? (byte) '\n' : bytes[at];
                if (stop == 0
                        || (stop == '"' && !inQuotes)
                        || (stop == '\r' && (at + 1 == end || bytes[at + 1] != '\n'))) {
                    throw new NotClean("it has a NUL, a stray quote or a lone carriage return");
                }
                if (stop < 0) {
                    wide = true;
                } else if (!inQuotes || (stop == '"' && (at + 1 == end || bytes[at + 1] != '"'))) {
                    break;
                } else {
                    at += stop == '"' ? 1 : 0;
                    lineBreaks += stop == '\n' ? 1 : 0;
                }
            }
            quoted[fields] = inQuotes;
            ends[fields++] = at;
            at += inQuotes ? 1 : 0;
            if (at == end || bytes[at] != delimiter) {
                return endOfRecord(from, at, wide);
            }
        }
    }

    private int endOfRecord(int from, int end, boolean wide) {
        int at = end + 1 < filled && buffer[end] == '\r' ? end + 1 : end;
        if (at < filled && buffer[at] != '\n') {
            throw new NotClean("text follows a closing quote");
        }
        if (wide) {
            DirectCell.requireUtf8(buffer, from, end);
        }
        return Math.min(at + 1, filled);
    }

    private boolean isBlank() {
        for (int field = 0; field < fields; field++) {
            if (starts[field] < ends[field]
                    && (buffer[starts[field]] > ' '
                            || !Cells.trim(textOf(field)).isEmpty())) {
                return false;
            }
        }
        return true;
    }

    private boolean hasAt(int field, byte[] text) {
        return ends[field] - starts[field] == text.length
                && Arrays.equals(buffer, starts[field], ends[field], text, 0, text.length);
    }

    private String textOf(int field) {
        return new String(buffer, starts[field], ends[field] - starts[field], StandardCharsets.UTF_8);
    }

    private void write(DirectCell[] cells, int[] positions, CsvOut out) throws BadRecord {
        for (int column = 0; column < cells.length; column++) {
            int field = positions[column];
            if (starts[field] == ends[field] && !quoted[field]) {
                out.bare(buffer, 0, 0);
            } else {
                cells[column].text(buffer, starts[field], ends[field], out);
            }
        }
    }
}
