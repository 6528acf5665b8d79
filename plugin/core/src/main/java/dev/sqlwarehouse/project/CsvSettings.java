package dev.sqlwarehouse.project;

import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Reads the keys that say how a CSV file is laid out and how its values are spelled. */
public final class CsvSettings {
    public static final List<Key> SPELLING = List.of(
            Key.text("date_format", "A pattern such as dd/MM/yyyy or %d/%m/%Y"),
            Key.text("decimal_separator", "A point or a comma"),
            Key.texts("null_values", "Words that mean NULL"));
    public static final List<Key> LAYOUT = List.of(
            Key.text("delimiter", "The character between fields"),
            Key.text("encoding", "UTF-8 by default; or a name such as windows-1252 or GB18030"),
            Key.count("skip_rows", 0, "The lines above the header"),
            Key.flag(
                    "skip_footer",
                    "true leaves out totals above or below the data, and remarks below it; false reads them as data"),
            Key.flag("skip_blank_rows", "Whether rows without any value are left out"));
    public static final Key TYPES = Key.of("column_types", Shape.mapOf(Shape.Plain.TEXT), "SQL types by column name");

    private CsvSettings() {}

    public static CsvOptions read(Mapping config) {
        Optional<Character> decimalSeparator = character(config, "decimal_separator");
        if (decimalSeparator
                .filter(separator -> separator != '.' && separator != ',')
                .isPresent()) {
            throw config.invalid("decimal_separator", "use \".\" or \",\"");
        }
        return new CsvOptions(
                character(config, "delimiter"),
                config.text("encoding").map(name -> charset(config, name)).orElse(CsvOptions.DEFAULT.encoding()),
                config.count("skip_rows", 0).map(OptionalInt::of).orElse(OptionalInt.empty()),
                config.text("date_format"),
                decimalSeparator,
                config.get("null_values").map(CsvSettings::nullValues).orElse(CsvOptions.DEFAULT.nullValues()),
                config.textsByKey("column_types"),
                config.flag("skip_footer"),
                config.flag("skip_blank_rows"),
                Optional.empty());
    }

    // In YAML an unquoted null is no text, but here it can only mean the word.
    private static List<String> nullValues(Value words) {
        return words.asList().stream()
                .flatMap(word ->
                        word instanceof Value.Null ? Stream.of("null", "NULL") : Stream.of(word.asText("null_values")))
                .toList();
    }

    private static Optional<Character> character(Mapping config, String key) {
        return config.text(key).map(text -> text.equals("\\t") ? "\t" : text).map(text -> {
            if (text.length() != 1 || "\"\r\n".contains(text)) {
                throw config.invalid(key, "use one character, such as \";\" or \"\\t\"");
            }
            return text.charAt(0);
        });
    }

    private static Charset charset(Mapping config, String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            throw config.invalid("encoding", "use a name such as UTF-8, windows-1252, GB18030 or UTF-16");
        }
    }
}
