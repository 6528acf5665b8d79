package dev.sqlwarehouse.sql;

import java.math.BigInteger;

/** Describes a column's type, in the terms that decide whether one type holds every value of another. */
public sealed interface SqlType {
    /** This is the length or precision of a type that has no limit. */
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

    /** Returns the type in standard SQL, for messages and for dialects to start from. */
    String standardName();

    record Bool() implements SqlType {
        @Override
        public String standardName() {
            return "boolean";
        }
    }

    record Whole(int bits) implements SqlType {
        /** Returns the decimal digits of its largest value. */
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

    /** Holds an exact number. Precision and scale are both {@link #UNBOUNDED} or both not. */
    record Decimal(int precision, int scale) implements SqlType {
        @Override
        public String standardName() {
            return precision == UNBOUNDED ? "decimal" : "decimal(" + precision + "," + scale + ")";
        }
    }

    record Floating(int bits) implements SqlType {
        @Override
        public String standardName() {
            return bits == 32 ? "real" : "double precision";
        }
    }

    /** Holds text of at most {@code length} characters. */
    record Text(int length) implements SqlType {
        @Override
        public String standardName() {
            return length == UNBOUNDED ? "varchar" : "varchar(" + length + ")";
        }
    }

    record Day() implements SqlType {
        @Override
        public String standardName() {
            return "date";
        }
    }

    /** Holds a date and time, with {@code precision} digits after the second. */
    record Timestamp(int precision, boolean zoned) implements SqlType {
        @Override
        public String standardName() {
            return "timestamp(" + precision + ")" + (zoned ? " with time zone" : "");
        }
    }

    /** Stands for any other type, in its engine's own spelling. */
    record Other(String standardName) implements SqlType {}
}
