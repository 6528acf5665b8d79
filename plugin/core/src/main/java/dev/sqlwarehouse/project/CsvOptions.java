package dev.sqlwarehouse.project;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * Says how to read a CSV file. What is left empty is worked out from the file.
 *
 * @param skipRows the lines above the header, blank ones included
 * @param dateFormat a java.time pattern ({@code dd/MM/yyyy}) or a strftime one ({@code %d/%m/%Y})
 * @param columnTypes SQL types by column name, both as the user wrote them
 */
public record CsvOptions(
        Optional<Character> delimiter,
        Charset encoding,
        OptionalInt skipRows,
        Optional<String> dateFormat,
        Optional<Character> decimalSeparator,
        List<String> nullValues,
        Map<String, String> columnTypes,
        Optional<Boolean> skipFooter,
        Optional<Boolean> skipBlankRows,
        Optional<LikeDbt> likeDbt) {
    /** Asks for dbt's types, and for every row. dbt-duckdb has the engine read the file, where the other adapters insert its cells. */
    public record LikeDbt(boolean quotesNames, boolean readByDuckDb, int longestName) {}

    public static final CsvOptions DEFAULT = new CsvOptions(
            Optional.empty(),
            StandardCharsets.UTF_8,
            OptionalInt.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            Map.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());

    public CsvOptions {
        nullValues = List.copyOf(nullValues);
        columnTypes = Collections.unmodifiableMap(new TreeMap<>(columnTypes));
    }

    public CsvOptions reading(LikeDbt manner) {
        return new CsvOptions(
                delimiter,
                encoding,
                skipRows,
                dateFormat,
                decimalSeparator,
                nullValues,
                columnTypes,
                skipFooter,
                skipBlankRows,
                Optional.of(manner));
    }
}
