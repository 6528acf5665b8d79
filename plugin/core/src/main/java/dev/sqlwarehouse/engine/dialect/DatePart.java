package dev.sqlwarehouse.engine.dialect;

import java.util.Locale;

/** Represents a unit of time. Weeks start on Monday. */
public enum DatePart {
    SECOND(1, 0),
    MINUTE(60, 0),
    HOUR(3600, 0),
    DAY(86_400, 0),
    WEEK(604_800, 0),
    MONTH(0, 1),
    QUARTER(0, 3),
    YEAR(0, 12);

    final int seconds;
    final int months;

    DatePart(int seconds, int months) {
        this.seconds = seconds;
        this.months = months;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
