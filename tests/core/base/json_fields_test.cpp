#include "base/json_fields.hpp"

#include <map>

#include "support/fixtures.hpp"

namespace badline::detail {

struct Shelf {
  std::size_t books = 0;
  double width_m = NAN;
  std::optional<std::string> label;
  std::optional<bool> sorted;
  std::map<std::string, std::vector<int>> years;
  std::vector<std::pair<std::string, Value>> notes;
};

void json_fields(auto& field, Shelf& self) {
  field("books", self.books);
  field("empty", self.books == 0);
  BADLINE_FIELDS(self.width_m, self.label);
  field.if_set("sorted", self.sorted);
  field("years", self.years);
  field("notes", self.notes);
}

TEST(JsonFields, WriteAndReadAStructByOneDeclaration) {
  const std::string json =
      R"([{"books":2,"empty":false,"width_m":0.5,"label":"a","sorted":true,"years":{"x":[1,2]},)"
      R"("notes":{"z":1,"a":[]}},)"
      R"({"books":0,"empty":true,"width_m":null,"label":null,"years":{},"notes":{}}])";
  std::vector<Shelf> shelves;
  read_json(Value::from_json(json), shelves);
  EXPECT_EQ(shelves.at(0).years.at("x").at(1), 2);
  EXPECT_EQ(json_of(shelves).to_json(), json);
  EXPECT_ERROR(read_json(Value::from_json(R"({"books": 1})"), shelves[0]), "'width_m' is missing");
}

}  // namespace badline::detail
