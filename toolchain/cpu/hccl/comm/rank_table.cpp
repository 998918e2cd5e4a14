#include "hccl/comm/rank_table.h"

#include <strings.h>

#include <cstdlib>

#include "hccl/base/error.h"
#include "hccl/base/text.h"
#include "hccl/comm/json.h"

namespace hccl_cpu {
namespace {

void AppendContent(const Json& value, std::string& content) {
  content += value.key + '"' + value.text + '[';
  for (const Json& item : value.items) AppendContent(item, content);
  content += ']';
}

// Numbers may be in quotes or not, whatever the version. Keys that mean nothing here are ignored.
class RankTableReader {
 public:
  explicit RankTableReader(const char* path) : path_(path) {}

  Topology Read(const Json& table) {
    const Json* status = Optional(table, "status");
    if (status && strcasecmp(Text(table, "status").c_str(), "completed") != 0) {
      Refuse(*status, Format("status is \"%s\", not \"completed\"", status->text.c_str()));
    }
    const std::string version = Text(table, "version");
    if (version == "1.0" || version == "1.2") {
      ReadServers(table);
      ReadSuperPods(table);
    } else if (version == "2.0") {
      ReadRanks(table);
    } else {
      Refuse(Member(table, "version"),
             Format("version is \"%s\"; it must be 1.0, 1.2 or 2.0", version.c_str()));
    }
    return std::move(places_);
  }

 private:
  void ReadServers(const Json& table) {
    const std::vector<Json>& servers = CountedList(table, "server_list", "server_count");
    size_t ranks = 0;
    for (const Json& server : servers) ranks += List(server, "device").size();
    places_.resize(ranks);
    for (const Json& server : servers) {
      const std::string name = Text(server, "server_id");
      if (name.empty() || name.size() > 64) Refuse(server, "server_id must have 1 to 64 bytes");
      for (const Json& device : List(server, "device")) PlaceOf(device).server = name;
    }
  }

  void ReadSuperPods(const Json& table) {
    if (!Optional(table, "super_pod_list")) return;
    for (const Json& pod : List(table, "super_pod_list")) {
      const std::string podName = Text(pod, "super_pod_id");
      for (const Json& server : List(pod, "server_list")) {
        const std::string name = Text(server, "server_id");
        bool isKnown = false;
        for (Place& place : places_) {
          if (place.server != name) continue;
          place.superPod = podName;
          isKnown = true;
        }
        if (!isKnown) Refuse(server, Format("server_list has no server \"%s\"", name.c_str()));
      }
    }
  }

  void ReadRanks(const Json& table) {
    const std::vector<Json>& ranks = CountedList(table, "rank_list", "rank_count");
    places_.resize(ranks.size());
    for (const Json& rank : ranks) {
      Place& place = PlaceOf(rank);
      for (const Json& level : List(rank, "level_list")) {
        place.levels.push_back(
            {Number(level, "net_layer"), Text(level, "net_instance_id"), Text(level, "net_type")});
      }
    }
  }

  Place& PlaceOf(const Json& entry) {
    const uint32_t rank = Number(entry, "rank_id");
    if (rank >= places_.size() || places_[rank].device >= 0) {
      Refuse(Member(entry, "rank_id"),
             Format("rank_id is %u; each of 0 to %zu must occur once", rank, places_.size() - 1));
    }
    places_[rank].device = Number(entry, "device_id");
    return places_[rank];
  }

  const Json* Optional(const Json& object, const char* key) const {
    if (object.kind != Json::Kind::kObject) Refuse(object, Format("expected {\"%s\": ...}", key));
    const Json* found = nullptr;
    for (const Json& item : object.items) {
      if (strcasecmp(Trimmed(item.key).c_str(), key) != 0) continue;
      if (found) Refuse(item, Format("%s is given twice", key));
      found = &item;
    }
    return found;
  }

  const Json& Member(const Json& object, const char* key) const {
    if (const Json* member = Optional(object, key)) return *member;
    Refuse(object, Format("the object that starts here lacks %s", key));
  }

  std::string Text(const Json& object, const char* key) const {
    const Json& member = Member(object, key);
    if (member.kind != Json::Kind::kScalar) Refuse(member, Format("%s must be one value", key));
    return Trimmed(member.text);
  }

  uint32_t Number(const Json& object, const char* key) const {
    const std::string text = Text(object, key);
    if (IsDigits(text) && text.size() < 10) return std::atoi(text.c_str());
    Refuse(Member(object, key),
           Format("%s is \"%s\"; it must be a whole number", key, text.c_str()));
  }

  const std::vector<Json>& List(const Json& object, const char* key) const {
    const Json& member = Member(object, key);
    if (member.kind != Json::Kind::kList) Refuse(member, Format("%s must be a list", key));
    return member.items;
  }

  const std::vector<Json>& CountedList(const Json& object, const char* key,
                                       const char* countKey) const {
    const std::vector<Json>& list = List(object, key);
    if (Optional(object, countKey) && Number(object, countKey) != list.size()) {
      Refuse(Member(object, countKey), Format("%s is %u, but %s has %zu", countKey,
                                              Number(object, countKey), key, list.size()));
    }
    return list;
  }

  [[noreturn]] void Refuse(const Json& culprit, const std::string& why) const {
    Throw(HCCL_E_PARA, "%s:%d: %s", path_, culprit.line, why.c_str());
  }

  const char* path_;
  Topology places_;
};

}  // namespace

RankTable ReadRankTable(const char* path) {
  const Json document = ReadJson(path);
  RankTable table{RankTableReader(path).Read(document), ""};
  if (table.topology.empty()) Throw(HCCL_E_PARA, "%s lists no rank", path);
  AppendContent(document, table.content);
  return table;
}

}  // namespace hccl_cpu
