package dev.sqlwarehouse.report.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints rows as a JSON array of objects. */
final class JsonPrinter implements RowFormat.Printer {
    private static final Pattern FINITE = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

    private final List<Column> columns;
    private final List<String> keys = new ArrayList<>();
    private final JsonGenerator json;

    JsonPrinter(List<Column> columns, Writer out) {
        this.columns = columns;
        // A reader of JSON would keep only one of two equal keys.
        for (Column column : columns) {
            String key = column.name();
            for (int copy = 1; keys.contains(key); copy++) {
                key = column.name() + "_" + copy;
            }
            keys.add(key);
        }
        try {
            json = new JsonFactory().createGenerator(out).useDefaultPrettyPrinter();
            json.writeStartArray();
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
        } else {
            json.writeString(cell);
        }
    }

    @Override
    public void close() {
        try {
            json.writeEndArray();
            json.writeRaw('\n');
            json.flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
