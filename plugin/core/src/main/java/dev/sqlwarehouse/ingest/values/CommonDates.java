package dev.sqlwarehouse.ingest.values;

import org.jspecify.annotations.Nullable;

/** Lists the spellings that need no {@code date_format}. They differ only in what they make of 01/02/2024. */
public enum CommonDates implements DateSpelling {
    DAY_FIRST,
    MONTH_FIRST,
    /** Reads only what cannot be taken two ways, such as 2024-02-01 and 1 Feb 2024. */
    UNMISTAKABLE;

    private static final int SHORTEST = "1/2/2024".length();
    private static final int LONGEST = 60;

    @Override
    public @Nullable ParsedTime parse(String text) {
        return text.length() < SHORTEST || text.length() > LONGEST ? null : new DateScanner(text, 0).moment(this);
    }
}
