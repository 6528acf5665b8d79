package dev.sqlwarehouse.report.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints rows as JSON objects: in an array, or one a line. */
final class JsonPrinter implements RowFormat.Printer {
    private static final Pattern FINITE = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

    private final List<Column> columns;
    private final List<String> keys = new ArrayList<>();
    private final JsonGenerator json;

    private final boolean asLines;

    JsonPrinter(List<Column> columns, Writer out, boolean asLines) {
        this.columns = columns;
        this.asLines = asLines;
        // A reader of JSON would keep only one of two equal keys.
        for (Column column : columns) {
            String key = column.name();
            for (int copy = 1; keys.contains(key); copy++) {
                key = column.name() + "_" + copy;
            }
            keys.add(key);
        }
        try {
            json = new JsonFactory().setRootValueSeparator("").createGenerator(out);
            if (!asLines) {
                json.useDefaultPrettyPrinter().writeStartArray();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void accept(Row row) {
        try {
            json.writeStartObject();
            for (int index = 0; index < columns.size(); index++) {
                json.writeFieldName(keys.get(index));
                write(row.cells().get(index), columns.get(index).type());
            }
            json.writeEndObject();
            json.writeRaw(asLines ? "\n" : "");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void write(@Nullable String cell, SqlType type) throws IOException {
        if (cell == null) {
            json.writeNull();
        } else if (type instanceof SqlType.Bool) {
            json.writeBoolean(Boolean.parseBoolean(cell));
        } else if (Widening.isNumber(type) && FINITE.matcher(cell).matches()) {
            json.writeNumber(cell);
        } else if (asLines && CommonType.JSON.is(type)) {
            // A line break in a document can only be white space.
            json.writeRawValue(cell.replace('\n', ' ').replace('\r', ' '));
        } else {
            json.writeString(cell);
        }
    }

    @Override
    public void close() {
        try {
            if (!asLines) {
                json.writeEndArray();
                json.writeRaw('\n');
            }
            json.flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
