package dev.sqlwarehouse.ingest.csv;

import static dev.sqlwarehouse.diagnostic.Spelling.count;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.values.Cells;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a file that are not blank, as FastCSV splits them, with its failures put in the user's terms. */
public final class CsvRows implements AutoCloseable {
    static final int MOST_FIELD_CHARACTERS = 4_000_000;
    static final int MOST_ROW_CHARACTERS = 16_000_000;
    /** This is a spreadsheet's full width, since some pad every row to it. */
    static final int MOST_FIELDS = 16_384;

    private static final String QUOTING_FIX =
            "put the whole value in quotes and double each quote inside it, as in \"5\"\" pipe\"";

    private final CsvFile file;
    private final RowBuilder builder;
    private final CsvReader<CsvRow> reader;

    /** With {@code padded}, the spaces around an unquoted field are not part of it. */
    public CsvRows(CsvFile file, char delimiter, boolean padded) {
        this.file = file;
        this.builder = new RowBuilder(file, padded);
        try {
            this.reader = CsvReader.builder()
                    .fieldSeparator(delimiter)
                    .trimWhitespacesAroundQuotes(true)
                    .allowUnclosedQuote(false)
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .maxBufferSize(MOST_FIELD_CHARACTERS)
                    .build(builder, file.open());
        } catch (IOException failure) {
            throw file.unreadable(failure);
        }
    }

    /** Returns the first line without parsing or consuming it. The result is empty if there is none or it is too long. */
    String peekLine() {
        List<String> seen = new ArrayList<>();
        try {
            reader.skipLines(seen::add, 1);
            return seen.get(0);
        } catch (CsvParseException noLine) {
            return "";
        } catch (UncheckedIOException failure) {
            throw file.unreadable(failure);
        }
    }

    public void skipLines(int lines) {
        try {
            reader.skipLines(lines);
        } catch (CsvParseException tooFew) {
            throw file.refusal(0, "the file ends within the " + count(lines, "line") + " to skip", "lower skip_rows");
        } catch (UncheckedIOException failure) {
            throw file.unreadable(failure);
        }
    }

    /** From here on, blank rows are given too. */
    public void includeBlankRows() {
        builder.givesBlankRows = true;
    }

    /** Returns the next row, or null at the end. */
    @Nullable
    public CsvRow next() {
        try {
            return reader.iterator().hasNext() ? reader.iterator().next() : null;
        } catch (CsvParseException failure) {
            throw failure.getCause() instanceof WarehouseException refusal ? refusal : explain(failure);
        } catch (UncheckedIOException failure) {
            throw file.unreadable(failure);
        }
    }

    // FastCSV tells its failures apart only by their text.
    private WarehouseException explain(CsvParseException failure) {
        String message = String.valueOf(failure.getMessage());
        if (message.startsWith("Unclosed")) {
            return file.refusal(builder.line, "a quote opens in this row and never closes", QUOTING_FIX);
        }
        if (message.startsWith("Unexpected character")) {
            return file.refusal(
                    builder.line,
                    "text follows a closing quote in this row, or a quote is left open",
                    QUOTING_FIX + "; if the line is a title, set skip_rows");
        }
        if (message.contains("buffer size")) {
            return file.refusal(
                    builder.line,
                    "a value is longer than the limit of " + count(MOST_FIELD_CHARACTERS, "character"),
                    "look for a quote that opens in this row and never closes");
        }
        throw failure;
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException failure) {
            throw file.unreadable(failure);
        }
    }

    private static final class RowBuilder extends CsvCallbackHandler<CsvRow> {
        private final CsvFile file;
        private final boolean padded;
        private List<@Nullable String> fields = new ArrayList<>();
        private int line;
        private int characters;
        private boolean followsBlankRow;
        private boolean givesBlankRows;

        RowBuilder(CsvFile file, boolean padded) {
            this.file = file;
            this.padded = padded;
        }

        @Override
        protected void beginRecord(long startingLine) {
            line = (int) Math.min(startingLine, Integer.MAX_VALUE);
            fields = new ArrayList<>(fields.size());
            characters = 0;
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean quoted) {
            characters += length;
            if (fields.size() == MOST_FIELDS || characters > MOST_ROW_CHARACTERS) {
                throw file.refusal(
                        line,
                        "the row is over the limit of " + count(MOST_FIELDS, "field") + " or "
                                + count(MOST_ROW_CHARACTERS, "character"),
                        "check that the file is CSV with one row a line");
            }
            String field = new String(buffer, offset, length);
            for (int at = offset; at < offset + length; at++) {
                if (buffer[at] == 0
                        || (buffer[at] == CsvFile.MALFORMED
                                && (at == offset || !Character.isHighSurrogate(buffer[at - 1])))) {
                    throw notText(field);
                }
            }
            if (padded && !quoted) {
                field = Cells.trim(field);
            }
            fields.add(field.isEmpty() && !quoted ? null : field);
        }

        private WarehouseException notText(String field) {
            return field.indexOf(0) >= 0
                    ? file.refusal(
                            line,
                            "the row holds a NUL byte, which is not text",
                            "remove it; if the file is UTF-16, set encoding: UTF-16LE")
                    : file.refusal(
                            line,
                            Cells.show(field.replaceAll("\\p{Cs}", "\ufffd")) + " is not valid "
                                    + file.options().encoding(),
                            "save the file as UTF-8, or set encoding to what it is, such as windows-1252 or GB18030");
        }

        @Override
        protected @Nullable CsvRow buildRecord() {
            var row = CsvRow.of(line, fields, followsBlankRow);
            followsBlankRow = row.isBlank();
            return followsBlankRow && !givesBlankRows ? null : row;
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return fields.size();
        }

        @Override
        protected void setComment(char[] buffer, int offset, int length) {
            throw new IllegalStateException("comments are not enabled");
        }

        @Override
        protected void setEmpty() {
            fields.clear();
        }
    }
}
