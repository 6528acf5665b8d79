package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeedColumnTypesTest extends SeedFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            varchar       | 1 & 01/02/2024              | varchar       | 1 & 01/02/2024
            varchar(2)    | 抖音 & 😀😀                  | varchar(2)    | 抖音 & 😀😀
            int           | 007 & +5 & 12.0 & 1e3       | integer       | 7 & 5 & 12 & 1000
            tinyint       | -128 & 127                  | tinyint       | -128 & 127
            numeric(4,2)  | 12.500 & 1.5E-1             | decimal(4,2)  | 12.5 & 0.15
            decimal(2,2)  | 0.25 & 0                    | decimal(2,2)  | 0.25 & 0
            decimal(3,1)  | 1,5 & 2                     | decimal(3,1)  | 1.5 & 2
            decimal       | 1.23456 & 1e3               | decimal(9,5)  | 1.23456 & 1000
            double        | 0.30000000000000004 & nan & -inf | double precision | 0.30000000000000004 & NaN & -Infinity
            boolean       | Y & no & 1                  | boolean       | true & false & true
            date          | 2024-02-01 00:00:00         | date          | 2024-02-01
            date          | 01/02/2024 & 01/13/2024     | date          | 2024-01-02 & 2024-01-13
            timestamp     | 2024-02-01T08:00:00+08:00   | timestamp(6)  | 2024-02-01 00:00:00
            timestamptz   | 2024-02-01 08:00            | timestamp(6) with time zone | 2024-02-01 08:00:00+00:00
            time          | 08:00:00.123456             | time          | 08:00:00.123456
            """)
    void convertsWhatFits(String declared, String values, String type, String canonical) {
        columnTypes.put("V", declared);

        assertThat(load(column(values))).isEqualTo(loaded(type, canonical));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer       | 1 & 1.6                            | would be rounded
            integer       | 1 & 1.600                          | would be rounded
            uinteger      | 1 & 1.6                            | would be rounded
            integer       | 1 & 2147483648                     | out of range
            integer       | 1 & n/a                            | null_values
            integer       | 1 & 1,234                          | decimal_separator
            decimal(10,2) | 1 & 1.234                          | would be rounded
            decimal(3,2)  | 1 & 10                             | out of range
            double        | 1 & 9007199254740993               | would be rounded
            real          | 1 & 16777217                       | would be rounded
            real          | 1 & 1e40                           | out of range
            varchar(3)    | abc & abcd                         | too long
            char(3)       | abc & abcd                         | too long
            boolean       | true & maybe                       | not a boolean
            date          | 2024-02-01 & 2024-02-01 08:00      | lose its time
            date          | 2024-02-01 & 2024-02-30            | not a valid date
            date          | 2024-02-01 & 01/02/2024            | date_format
            timestamp(3)  | 2024-02-01 & 2024-02-01 08:00:00.1234 | would be rounded
            time(0)       | 08:00:00.0 & 08:00:00.5            | would be rounded
            """)
    void refusesWhatDoesNotFitByLine(String declared, String values, String cause) {
        columnTypes.put("v", declared);

        assertRefused(column(values), "seeds/c.csv:3", "column v", cause);
    }

    @Test
    void reportsEveryColumnThatDoesNotFit() {
        columnTypes.put("a", "integer");
        columnTypes.put("b", "date");

        assertRefused("a,b\n1,x\n1.5,y\n", "seeds/c.csv:3: '1.5'", "seeds/c.csv:2: 'x'");
    }

    @Test
    void suggestsTheNearestColumn() {
        columnTypes.put("amuont", "integer");

        assertRefused("id,amount\n1,2\n", "seeds/c.csv:1", "'amuont'", "did you mean 'amount'?");
    }
}
