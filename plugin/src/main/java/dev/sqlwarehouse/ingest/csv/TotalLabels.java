package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.ingest.values.Cells;
import java.util.regex.Pattern;

/** Knows the words with which reports label a total. They only add to the evidence, since a total may have any label or none. */
final class TotalLabels {
    private static final String SPACED =
            "totals?|subtotals?|totale?s?|totali|totais|totaal|totalt|totaux|sum|summary|summe|summa|suma|soma|somme"
                    + "|gesamt|gesamtsumme|gesamtergebnis|insgesamt|zwischensumme|eindtotaal|i alt|yhteensä|kokku|kopā|iš viso|razem|łącznie"
                    + "|ogółem|celkem|celkom|spolu|összesen|összeg|ukupno|skupaj|toplam|jumlah|kabuuan|jumla|tổng|tổng cộng|σύνολο|σ|∑"
                    + "|итого|итог|всего|усього|всього|разом|общо|укупно|סה\"כ|סה״כ|סך הכל|الإجمالي|إجمالي|المجموع|مجموع|جمع|कुल|মোট";

    /** These scripts put no space between words. */
    private static final String UNSPACED = "合计|总计|汇总|小计|合計|總計|総計|小計|합계|총계|총합계|รวม|ทั้งหมด";

    private static final Pattern ANYWHERE = Pattern.compile("(?iu)(?<!\\p{L})(?:" + SPACED + ")(?!\\p{L})|" + UNSPACED);

    private static final Pattern WHOLE = Pattern.compile("(?ius)[\\p{P} ]*(?:(?:grand|overall|genel) )?(?:" + SPACED
            + "|" + UNSPACED + ")(?: g[eé]n[eé]rale?| geral)?(?:\\h*[:：(（].*| \\p{L}+ \\d+ \\p{L}+|[\\p{P} ]*)");

    private TotalLabels() {}

    /** Returns whether the text has such a word, as a name like "Total Gym" also does. */
    static boolean mentionsTotal(String text) {
        return ANYWHERE.matcher(text).find();
    }

    /** Returns whether the text is such a word, at most with what it totals, as in "Total: Account". */
    static boolean isLabel(String text) {
        return !text.isEmpty()
                && !Cells.isDigit(text.charAt(0))
                && WHOLE.matcher(text).matches();
    }

    static boolean hasLabel(CsvRow row) {
        return row.values().stream().anyMatch(TotalLabels::isLabel);
    }
}
