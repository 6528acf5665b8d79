package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.ingest.values.Cells;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Knows the words with which reports label a total. They only add to the evidence, since a total may have any label or none. */
final class TotalLabels {
    private static final String SPACED =
            "total|totals|subtotal|subtotals|totale|totales|totali|totais|totaal|totalt|totaux|sum|summary|summe|summa|suma|soma|somme"
                    + "|gesamt|gesamtsumme|gesamtergebnis|insgesamt|zwischensumme|eindtotaal|i alt|yhteensä|kokku|kopā|iš viso|razem|łącznie"
                    + "|ogółem|celkem|celkom|spolu|összesen|összeg|ukupno|skupaj|toplam|jumlah|kabuuan|jumla|tổng|tổng cộng|σύνολο|σ|∑"
                    + "|итого|итог|всего|усього|всього|разом|общо|укупно|סה\"כ|סה״כ|סך הכל|الإجمالي|إجمالي|المجموع|مجموع|جمع|कुल|মোট";

    /** These scripts put no space between words. */
    private static final String UNSPACED = "合计|总计|汇总|小计|合計|總計|総計|小計|합계|총계|총합계|รวม|ทั้งหมด";

    private static final String EVERYTHING =
            "all|overall|everything|alle|alles|alla|tous|toutes|todos|todas|tutti|tutte|wszystkie|все|전체|全部|全体|全體|所有|すべて";

    private static final Set<String> HINTS =
            Set.copyOf(List.of(String.join("|", SPACED, UNSPACED, EVERYTHING).split("\\|")));

    private static final Pattern ANYWHERE = Pattern.compile("(?iu)(?<!\\p{L})(?:" + SPACED + ")(?!\\p{L})|" + UNSPACED);

    private static final Pattern WHOLE = Pattern.compile("(?ius)[\\p{P} ]*(?:(?:grand|overall|genel) )?(?:" + SPACED
            + "|" + UNSPACED + ")(?: g[eé]n[eé]rale?| geral)?(?:\\h*[:：(（].*| \\p{L}+ \\d+ \\p{L}+|[\\p{P} ]*)");

    private static final Pattern PHRASE =
            Pattern.compile("(?ius)(?:.*\\h(?:" + SPACED + "):?|(?:" + SPACED + ")\\h+[-–—]\\h+.+)");

    private static final Pattern SCOPED =
            Pattern.compile("(?ius)(?:" + SPACED + "|" + UNSPACED + "|" + EVERYTHING + ")\\h*[:：].*\\p{L}.*");

    private static final Pattern ALL = Pattern.compile("(?ius)\\(?(?:" + EVERYTHING + ")(?:\\P{L}.*)?");

    /** These are also given names, or everyday words. */
    private static final Pattern TWO_FACED =
            Pattern.compile("(?ius)\\P{L}*(?:sum|summary|summa|suma|soma|somme)(?:\\P{L}.*)?");

    private TotalLabels() {}

    /** Returns whether the text has such a word, as a name like "Total Gym" also does. */
    static boolean mentionsTotal(String text) {
        return ANYWHERE.matcher(text).find();
    }

    /** Returns whether the text is such a word, at most with what it totals, as in "Total: Account". */
    static boolean isLabel(String text) {
        return !text.isEmpty()
                && !Cells.isDigit(text.charAt(0))
                && (WHOLE.matcher(text).matches() || isScoped(text));
    }

    /** Returns whether the label says after a colon what it totals, which a name hardly does. */
    static boolean isScoped(String text) {
        return (text.indexOf(':') > 0 || text.indexOf('：') > 0)
                && SCOPED.matcher(text).matches();
    }

    /** Returns whether the text is a label, or reads like "Account total", as "Colgate Total" also does. */
    static boolean mayBeLabel(String text) {
        return isLabel(text) || (text.indexOf(' ') > 0 && PHRASE.matcher(text).matches());
    }

    static boolean isTwoFaced(String text) {
        return TWO_FACED.matcher(text).matches();
    }

    /** Returns whether the text starts as "All campaigns" does. */
    static boolean saysAll(String text) {
        return ALL.matcher(text).matches();
    }

    /** Returns whether a cell starts or ends with a word like "Total" or "All". This is quick enough for every row of a large file. */
    static boolean hintsAtTotal(CsvRow row) {
        for (int position = 0; position < row.extent(); position++) {
            if (hintsAtTotal(row.text(position))) {
                return true;
            }
        }
        return false;
    }

    private static boolean hintsAtTotal(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && !Character.isLetterOrDigit(text.charAt(start))) {
            start++;
        }
        while (end > start && !Character.isLetterOrDigit(text.charAt(end - 1))) {
            end--;
        }
        if (start == end || Cells.isDigit(text.charAt(start))) {
            return start == end ? isLabel(text) : mayEndInTotal(text, end);
        }
        int firstEnd = start;
        while (firstEnd < end && Character.isLetter(text.charAt(firstEnd))) {
            firstEnd++;
        }
        return isHint(text.substring(start, firstEnd))
                || (firstEnd < end && (isHint(text.substring(start, end)) || mayEndInTotal(text, end)));
    }

    private static boolean mayEndInTotal(String text, int end) {
        int space = text.lastIndexOf(' ', end - 1);
        return space >= 0 && isHint(text.substring(space + 1, end));
    }

    private static boolean isHint(String word) {
        return HINTS.contains(word.toLowerCase(Locale.ROOT));
    }

    static boolean mayHaveLabel(CsvRow row) {
        return row.values().stream().anyMatch(TotalLabels::mayBeLabel);
    }

    static boolean hasLabel(CsvRow row) {
        return row.values().stream().anyMatch(TotalLabels::isLabel);
    }
}
