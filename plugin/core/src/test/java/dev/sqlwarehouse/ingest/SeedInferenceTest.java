package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SeedInferenceTest extends SeedFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 & -2147483648 & 2147483647    | integer       | 0 & -2147483648 & 2147483647
            2147483648 & 1                  | bigint        | 2147483648 & 1
            -9223372036854775808            | bigint        | -9223372036854775808
            9223372036854775808             | decimal(19,0) | 9223372036854775808
            1234567890123456.78 & 3         | decimal(18,2) | 1234567890123456.78 & 3
            .5 & \u22120.125                | decimal(4,3)  | 0.5 & -0.125
            1.234                           | decimal(4,3)  | 1.234
            1,234.50 & 7                    | decimal(6,2)  | 1234.50 & 7
            1,234,567 & 1,000               | integer       | 1234567 & 1000
            1.234,5 & 2,25                  | decimal(6,2)  | 1234.5 & 2.25
            1\u00a0234,5                    | decimal(5,1)  | 1234.5
            TRUE & false                    | boolean       | true & false
            2024-02-29 & 2024-3-1           | date          | 2024-02-29 & 2024-03-01
            2024/02/01 & 2024年2月3日        | date          | 2024-02-01 & 2024-02-03
            1 Feb 2024 & March 2, 2024      | date          | 2024-02-01 & 2024-03-02
            01/02/2024 & 13/02/2024         | date          | 2024-02-01 & 2024-02-13
            1/2/2024 & 1/13/2024            | date          | 2024-01-02 & 2024-01-13
            01.02.2024                      | date          | 2024-02-01
            01/01/2024                      | date          | 2024-01-01
            2024-02-01 & 2024-02-01 08:00:00 | timestamp(6) | 2024-02-01 00:00:00 & 2024-02-01 08:00:00
            2024-02-01T08:00:00             | timestamp(6)  | 2024-02-01 08:00:00
            2024-02-01 8:05:00.123456000    | timestamp(6)  | 2024-02-01 08:05:00.123456
            2024-02-01 08:05 PM             | timestamp(6)  | 2024-02-01 20:05:00
            1/13/2024 12:05 AM              | timestamp(6)  | 2024-01-13 00:05:00
            2024-01-01T05:00:00+08:00       | timestamp(6) with time zone | 2023-12-31 21:00:00+00:00
            2024-01-01 05:00-0330 & 2024-01-01T05:00:00.5Z | timestamp(6) with time zone | 2024-01-01 08:30:00+00:00 & 2024-01-01 05:00:00.5+00:00
            """)
    void findsTheTypeThatHoldsEveryValue(String values, String type, String canonical) {
        assertThat(load(column(values))).isEqualTo(loaded(type, canonical));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "007 & 123",
                "+8613800000000",
                "1e5 & 12E34",
                "1234567890123456789012345678901234567890",
                "12345678901234567890 & 0.12345678901234567890",
                "192.168.100.200",
                "555 123 456",
                "1,2 & 3,4",
                "1. & 2.",
                "2024.1.5",
                "null & NA & NaN",
                "yes & no",
                "2023-02-29",
                "0000-01-01",
                "01/02/24",
                "13/01/2024 & 01/13/2024",
                "2024-01-01 24:00:00",
                "2024-01-01 00:00:00.1234567",
                "2024-01-01 08:00:00Z & 2024-01-01 08:00:00"
            })
    void leavesAsTextWhatATypeWouldChange(String values) {
        assertThat(load(column(values))).isEqualTo(loaded("varchar", values));
    }

    @Test
    void tellsEmptyFromNull() {
        assertThat(load("id,v,n,none\n1,,\"\",\n2,\"\", 5 ,\n3,x, ,\n"))
                .containsExactly(
                        "id integer, v varchar, n integer, none varchar",
                        "1|NULL|NULL|NULL",
                        "2||5|NULL",
                        "3|x|NULL|NULL");
    }

    @Test
    void namesTheValueThatKeepsAColumnText() {
        String content = "id,n\n1,5\n2,n/a\n3,7\n";
        assertThat(read(content).notes())
                .singleElement()
                .asString()
                .contains("column n stays text because line 3 holds 'n/a'", "null_values");

        nullValues = List.of("n/a");
        assertThat(load(content)).containsExactly("id integer, n integer", "1|5", "2|NULL", "3|7");
    }

    @Test
    void saysNothingAboutOrdinaryText() {
        assertThat(read("zip,phone,word\n007,+4930123456,null\n123,+8613800000000,NA\n")
                        .notes())
                .isEmpty();
    }

    @Test
    void looksAtTheLastRowToo() {
        String many = "n,d\n" + "1,2024-01-01\n".repeat(5_000);

        assertThat(load(many + "0.5,2024-01-01 08:00\n"))
                .startsWith("n decimal(2,1), d timestamp(6)", "1|2024-01-01 00:00:00");
        assertThat(load(many + "01,soon\n")).startsWith("n varchar, d varchar");
    }

    @Test
    void refusesANumberThatReadsTwoWays() {
        assertRefused("id,n\n1,7\n2,\"1,234\"\n", "seeds/c.csv:3", "'1,234'", "decimal_separator");
        assertRefused("id;n\n1;1.234\n", "seeds/c.csv:2", "decimal_separator");

        decimalSeparator = Optional.of(',');
        assertThat(load("id;n;m\n1;1.234;1,234\n")).endsWith("1|1234|1.234");
    }

    @Test
    void letsOneColumnSettleAnother() {
        assertThat(load("a;b\n1,5;1.234\n")).endsWith("1.5|1234");
        assertThat(load("a;b\n1.5;1.234\n")).endsWith("1.5|1.234");
        assertThat(load("a,b\n01/02/2024,01/13/2024\n")).endsWith("2024-01-02|2024-01-13");
    }

    @Test
    void doesNotLetDottedDatesOrAClashSettleTheOrder() {
        assertRefused("a,b\n01/02/2024,13.01.2024\n", "date_format");
        assertRefused("a,b,c\n01/02/2024,13/01/2024,01/13/2024\n", "date_format");
    }

    @Test
    void refusesADateThatReadsTwoWays() {
        assertRefused(column("01/01/2024 & 01/02/2024"), "seeds/c.csv:3", "'01/02/2024'", "date_format");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dd/MM/yyyy          | 01/02/2024 & 3/4/2024 & 2024-05-06 | date | 2024-02-01 & 2024-04-03 & 2024-05-06
            %m/%d/%Y            | 01/02/2024            | date         | 2024-01-02
            dd/MM/yyyy          | 01/02/2024 08:30      | timestamp(6) | 2024-02-01 08:30:00
            %d-%b-%y            | 01-FEB-85 & 01-Feb-24 | date         | 1985-02-01 & 2024-02-01
            yyyyMMdd            | 20240201              | date         | 2024-02-01
            yyyyMMdd            | 1 & 20240201          | integer      | 1 & 20240201
            yyyy-dd-MM          | 2024-01-02            | date         | 2024-02-01
            %d/%m/%Y %I:%M %p   | 01/02/2024 08:30 pm   | timestamp(6) | 2024-02-01 20:30:00
            %Y-%m-%dT%H:%M:%S.%f | 2024-02-01T08:30:00.25 | timestamp(6) | 2024-02-01 08:30:00.25
            %d/%m/%Y %H:%M%z    | 01/02/2024 08:00+0530 | timestamp(6) with time zone | 2024-02-01 02:30:00+00:00
            dd/MM/yyyy          | 31/02/2024            | varchar      | 31/02/2024
            dd/MM/yyyy          | 01/02/24              | varchar      | 01/02/24
            """)
    void followsDateFormat(String pattern, String values, String type, String canonical) {
        dateFormat = Optional.of(pattern);

        assertThat(load(column(values))).isEqualTo(loaded(type, canonical));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dd/mm/yyyy", "DD/MM/YYYY", "MM/yyyy", "dd/MM/yyyy hh:mm", "%d/%m/%Q", "dd/MM/yyyy {"})
    void refusesADateFormatThatWouldMisread(String pattern) {
        dateFormat = Optional.of(pattern);

        assertRefused("v\n1\n", "seeds/c.csv", "date_format '" + pattern + "'");
    }
}
