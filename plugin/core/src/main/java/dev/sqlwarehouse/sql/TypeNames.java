package dev.sqlwarehouse.sql;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the spellings that engines and users give to the types in {@link SqlType}. */
final class TypeNames {
    private static final Pattern SHAPE = Pattern.compile(
            "([a-z][a-z0-9_ ]*?) *(?:\\( *(\\d{1,9}) *(?:, *(\\d{1,9}) *)?\\))?( with(?:out)? time zone)?");

    private TypeNames() {}

    static SqlType parse(String spelling) {
        Matcher shape = SHAPE.matcher(spelling.strip().toLowerCase(Locale.ROOT));
        if (!shape.matches()) {
            return new SqlType.Other(spelling.strip());
        }
        int size = shape.group(2) == null ? SqlType.UNBOUNDED : Integer.parseInt(shape.group(2));
        int scale = shape.group(3) == null ? 0 : Integer.parseInt(shape.group(3));
        int fraction = size == SqlType.UNBOUNDED ? 6 : size;
        return switch (shape.group(1)) {
            case "boolean", "bool" -> SqlType.BOOLEAN;
            case "tinyint" -> new SqlType.Whole(8);
            case "smallint", "int2", "smallserial" -> new SqlType.Whole(16);
            case "integer", "int", "int4", "serial" -> SqlType.INTEGER;
            case "bigint", "int8", "bigserial" -> SqlType.BIGINT;
            case "hugeint" -> new SqlType.Whole(128);
            case "decimal", "numeric" -> new SqlType.Decimal(size, size == SqlType.UNBOUNDED ? size : scale);
            case "real", "float4" -> new SqlType.Floating(32);
            case "double", "double precision", "float8", "float" -> SqlType.DOUBLE;
            case "varchar", "text", "string", "character varying" -> new SqlType.Text(size);
            case "date" -> SqlType.DATE;
            case "timestamp", "datetime" -> new SqlType.Timestamp(fraction, " with time zone".equals(shape.group(4)));
            case "timestamptz" -> new SqlType.Timestamp(fraction, true);
            case "timestamp_s" -> new SqlType.Timestamp(0, false);
            case "timestamp_ms" -> new SqlType.Timestamp(3, false);
            case "timestamp_ns" -> new SqlType.Timestamp(9, false);
            default -> new SqlType.Other(spelling.strip());
        };
    }
}
