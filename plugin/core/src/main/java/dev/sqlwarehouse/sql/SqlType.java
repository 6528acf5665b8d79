package dev.sqlwarehouse.sql;

import java.math.BigInteger;

/** A column's type, in the terms that decide whether one type holds every value of another. */
public sealed interface SqlType {
    /** The length or precision of a type that has no limit. */
    int UNBOUNDED = Integer.MAX_VALUE;

    SqlType BOOLEAN = new Bool();
    SqlType INTEGER = new Whole(32);
    SqlType BIGINT = new Whole(64);
    SqlType DOUBLE = new Floating(64);
    SqlType TEXT = new Text(UNBOUNDED);
    SqlType DATE = new Day();
    SqlType TIMESTAMP = new Timestamp(6, false);
    SqlType TIMESTAMP_ZONED = new Timestamp(6, true);

    /** Reads a type as an engine or a user spells it. What it does not know becomes {@link Other}. */
    static SqlType parse(String spelling) {
        return TypeNames.parse(spelling);
    }

    /** The type in standard SQL, for messages and for dialects to start from. */
    String standardName();

    /** True or false. */
    record Bool() implements SqlType {
        @Override
        public String standardName() {
            return "boolean";
        }
    }

    /** A signed integer. */
    record Whole(int bits) implements SqlType {
        /** The decimal digits of its largest value. */
        public int digits() {
            return BigInteger.TWO.pow(bits - 1).toString().length();
        }

        @Override
        public String standardName() {
            return switch (bits) {
                case 8 -> "tinyint";
                case 16 -> "smallint";
                case 32 -> "integer";
                case 64 -> "bigint";
                default -> "hugeint";
            };
        }
    }

    /** An exact number. Precision and scale are both {@link #UNBOUNDED} or both not. */
    record Decimal(int precision, int scale) implements SqlType {
        @Override
        public String standardName() {
            return precision == UNBOUNDED ? "decimal" : "decimal(" + precision + "," + scale + ")";
        }
    }

    /** A binary floating-point number. */
    record Floating(int bits) implements SqlType {
        @Override
        public String standardName() {
            return bits == 32 ? "real" : "double precision";
        }
    }

    /** Text of at most {@code length} characters. */
    record Text(int length) implements SqlType {
        @Override
        public String standardName() {
            return length == UNBOUNDED ? "varchar" : "varchar(" + length + ")";
        }
    }

    /** A calendar date. */
    record Day() implements SqlType {
        @Override
        public String standardName() {
            return "date";
        }
    }

    /** A date and time, with {@code precision} digits after the second. */
    record Timestamp(int precision, boolean zoned) implements SqlType {
        @Override
        public String standardName() {
            return "timestamp(" + precision + ")" + (zoned ? " with time zone" : "");
        }
    }

    /** Any other type, in its engine's own spelling. */
    record Other(String standardName) implements SqlType {}
}
