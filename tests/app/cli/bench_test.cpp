#include <QRegularExpression>

#include "tests/app/cli/cli_test.h"

namespace warpshop {
namespace {

using CsvRecord = QMap<QString, QString>;

QList<CsvRecord> parse_csv(const QByteArray& bytes) {
    QList<QStringList> lines{{}};
    const QRegularExpression cell(R"re(\G(?:"((?:[^"]|"")*)"|([^,"\r\n]*))(,|\r\n))re");
    for (const QRegularExpressionMatch& match : cell.globalMatch(QString::fromUtf8(bytes))) {
        lines.back() << match.captured(1).replace("\"\"", "\"") + match.captured(2);
        if (match.captured(3) != ",") lines.emplace_back();
    }
    QList<CsvRecord> records;
    for (const QStringList& line : lines.mid(1, lines.size() - 2)) {
        EXPECT_EQ(line.size(), lines[0].size());
        CsvRecord& record = records.emplace_back();
        for (qsizetype i = 0; i < line.size(); ++i) record[lines[0].value(i)] = line[i];
    }
    return records;
}

class BenchCommand : public CliTest {
protected:
    Outcome bench(const QString& arguments) const {
        return run(QStringList{"bench", "--device", "cpu", "--seconds", "0.01"} + arguments.split(' '));
    }
};

TEST_F(BenchCommand, TheCsvParsesTheSameInGermanAndC) {
    const QString name = R"(=a,"b".png)";
    write_noise(name);
    ASSERT_TRUE(ends(shell("mkdir locales && localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8"), 0));
    ASSERT_EQ(shell("LOCPATH=locales LC_ALL=de_DE.UTF-8 locale decimal_point").out, ",\n");
    QList<CsvRecord> records;
    for (const char* locale : {"de_DE.UTF-8", "C"}) {
        // glibc's setlocale leaks its copy of LOCPATH.
        ASSERT_TRUE(ends(shell("ASAN_OPTIONS=detect_leaks=0 "
                               R"(LOCPATH=locales LC_ALL=$1 warpshop-cli bench "$2" -f gain:scale=1.5 --device cpu )"
                               "--seconds 0.01 --csv out.csv",
                               {locale, name}),
                         0));
        CsvRecord record = parse_csv(read("out.csv")).value(0);
        for (const char* measured : {"samples", "median_ms", "min_ms", "p95_ms", "noise_percent",
                                     "gigabytes_per_second", "times_copy", "megapixels_per_second"}) {
            EXPECT_TRUE(record.take(measured).contains(QRegularExpression(R"(^\d+(\.\d+)?$)"))) << locale << measured;
        }
        records << record;
    }
    EXPECT_EQ(records[0], records[1]);
    EXPECT_EQ(records[0]["image"], '\'' + name);
    EXPECT_EQ(records[0]["parameters"], "scale=1.5");
}

TEST_F(BenchCommand, RacesAllThatCanRunAndSaysWhyNotTheRest) {
    const Outcome outcome =
        bench("--size 64x48 --format gray16 -f sobel -f invert --variants all --cache both --csv t.csv");
    ASSERT_TRUE(ends(outcome, 0));
    EXPECT_TRUE(mentions(outcome.out, {"sobel on 64 × 48 gray16, CPU", "times_copy", "skipped texture: ", "\nhot: "}));
    QStringList seen;
    for (const CsvRecord& record : parse_csv(read("t.csv"))) {
        seen << record["filter"] + ' ' + record["variant"] + ' ' + record["cache"];
        EXPECT_EQ(record["status"] + ' ' + record["device"] + ' ' + record["max_difference"], "ok CPU 0");
    }
    EXPECT_EQ(seen.join(',').toStdString(),
              "sobel reference cold,sobel cpu cold,sobel reference hot,sobel cpu hot,"
              "invert reference cold,invert cpu cold,invert reference hot,invert cpu hot");
}

TEST_F(BenchCommand, SweepsListsRangesAndChoices) {
    for (const auto& [sweep, last] : {std::pair("radius=1,4,14", "radius=14;iterations=1;border=clamp"),
                                      std::pair("iterations=1..3", "radius=14;iterations=3;border=clamp"),
                                      std::pair("border=clamp,mirror,wrap", "radius=14;iterations=1;border=wrap")}) {
        ASSERT_TRUE(ends(bench(QString("--size 40x30 -f box --csv t.csv --sweep ") + sweep), 0));
        const QList<CsvRecord> records = parse_csv(read("t.csv"));
        ASSERT_EQ(records.size(), 3) << sweep;
        EXPECT_EQ(records[2]["parameters"], last);
    }
}

TEST_F(BenchCommand, RefusesBadRequestsByName) {
    write_noise("in.png");
    const QByteArray original = read("in.png");
    EXPECT_TRUE(ends(bench("-f box"), 2, {"--size"}));
    EXPECT_TRUE(ends(bench("in.png --size 8x8 -f box"), 2, {"--size"}));
    EXPECT_TRUE(ends(bench("--size 0x8 -f box"), 2, {"0x8"}));
    EXPECT_TRUE(ends(bench("--size 99999x99999 -f box"), 2, {"--max-pixels"}));
    EXPECT_TRUE(ends(bench("--size 8x8 --format gray8 --alpha -f box"), 2, {"--alpha"}));
    EXPECT_TRUE(ends(bench("in.png -f box --variants cpu,quick"), 2, {"quick", "rolling"}));
    EXPECT_TRUE(ends(bench("in.png -f box --sweep radius=1,1001"), 2, {"radius", "1000"}));
    EXPECT_TRUE(ends(bench("in.png -f box --sweep sigma=1,2"), 2, {"sigma"}));
    EXPECT_TRUE(ends(bench("in.png -f box --sweep threads=32,64"), 2, {"threads"}));
    EXPECT_TRUE(ends(bench("in.png -f box --csv ./in.png"), 2, {"in.png"}));
    EXPECT_TRUE(ends(bench("in.png -f box --variants tuned --csv t.csv"), 1, {"tuned", "unavailable"}));
    EXPECT_TRUE(ends(bench("in.png -f box --csv nowhere/t.csv"), 1, {"nowhere/t.csv"}));
    EXPECT_TRUE(ends(bench("missing.png -f box"), 1, {"missing.png"}));
    EXPECT_EQ(files(), QStringList{"in.png"});
    EXPECT_EQ(read("in.png"), original);
}

}  // namespace
}  // namespace warpshop
