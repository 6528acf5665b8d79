package dev.sqlwarehouse.project;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads CSV written within a YAML value. An empty cell is NULL. */
public final class InlineCsv {
    private InlineCsv() {}

    public static List<Mapping> rows(String text, Location location) {
        try {
            return CsvReader.builder().ofNamedCsvRecord(text).stream()
                    .map(record -> {
                        Map<String, Mapping.Entry> cells = new LinkedHashMap<>();
                        record.getFieldsAsMap()
                                .forEach((name, cell) -> cells.put(
                                        name.strip(),
                                        new Mapping.Entry(
                                                location,
                                                cell.isEmpty()
                                                        ? new Value.Null(location)
                                                        : Value.Scalar.ofText(location, cell))));
                        return new Mapping(location, cells);
                    })
                    .toList();
        } catch (CsvParseException broken) {
            Throwable cause = requireNonNullElse(broken.getCause(), broken);
            throw new WarehouseException(
                    location, "broken CSV: " + cause.getMessage(), "give each row one cell for each column");
        }
    }
}
