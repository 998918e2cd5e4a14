#include "hccl/comm/rank_table.h"

#include <arpa/inet.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>

#include "hccl/base/environment.h"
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

// As strict as the vendor's readers, and with their codes. Keys that mean nothing here are ignored.
class RankTableReader {
 public:
  explicit RankTableReader(const char* path) : path_(path) {}

  Topology Read(const Json& table) {
    CheckStatus(table);
    const std::string version = Optional(table, "version") ? Text(table, "version") : "";
    if (isFor950_ ? version != "2.0" : !version.empty() && version != "1.0" && version != "1.2") {
      Refuse(Optional(table, "version") ? Member(table, "version") : table,
             Format("version is \"%s\", but the %s takes %s", version.c_str(),
                    TheMachine().soc.name, isFor950_ ? "only 2.0" : "1.0 or 1.2"),
             isFor950_ ? HCCL_E_PARA : HCCL_E_NOT_SUPPORT);
    }
    if (isFor950_) {
      ReadRanks(table);
    } else if (version.empty()) {
      ReadGroups(table);
    } else {
      ReadServers(table);
      if (version == "1.2") ReadSuperPods(table);
    }
    return std::move(places_);
  }

 private:
  // The vendor reads the file again until it says "completed", and then gives this code.
  void CheckStatus(const Json& table) const {
    const int code = isFor950_ ? HCCL_E_PARA : HCCL_E_INTERNAL;
    const Json* status = Optional(table, "status");
    if (status ? status->text == "completed" : isFor950_) return;
    Refuse(status ? *status : table,
           status ? Format("status is \"%s\", not \"completed\"", status->text.c_str())
                  : "the table lacks \"status\": \"completed\"",
           code);
  }

  void ReadServers(const Json& table) {
    const std::vector<Json>& servers = CountedList(table, "server_list", "server_count");
    for (const Json& server : servers) {
      places_.resize(places_.size() + List(server, "device").size());
    }
    const bool needsAddresses =
        servers.size() > 1 && TheMachine().soc.generation == Generation::k910B;
    for (const Json& server : servers) {
      const std::string name = Text(server, "server_id");
      if (name.empty() || name.size() > 64) Refuse(server, "server_id must have 1 to 64 bytes");
      CheckOnce(Member(server, "server_id"), name);
      if (Optional(server, "host_ip")) CheckAddress(server, "host_ip", Text(server, "host_ip"));
      for (const Json& device : List(server, "device")) {
        if (needsAddresses && !Optional(device, "device_ip")) {
          Refuse(device, "with several servers, each device needs a device_ip");
        }
        ReadDevice(device, device, name);
      }
    }
  }

  // The form from before tables had versions.
  void ReadGroups(const Json& table) {
    if (!Optional(table, "group_list")) Member(table, "version");
    const std::vector<Json>& groups = CountedList(table, "group_list", "group_count");
    for (const Json& group : groups) {
      places_.resize(places_.size() + CountedList(group, "instance_list", "instance_count").size());
    }
    for (const Json& group : groups) {
      for (const Json& instance : List(group, "instance_list")) {
        const std::vector<Json>& devices = List(instance, "devices");
        if (devices.size() > 1) Refuse(devices[1], "an instance is one rank, so it has one device");
        ReadDevice(instance, devices[0], Text(instance, "server_id"));
      }
    }
  }

  void ReadDevice(const Json& rank, const Json& device, const std::string& server) {
    const uint32_t id = PlaceOf(rank, device, server).device;
    CheckOnce(Member(device, "device_id"), Format("%u of server %s", id, server.c_str()));
    if (!Optional(device, "device_ip") || Text(device, "device_ip").empty()) return;
    for (const std::string& address : Split(Text(device, "device_ip"), ',')) {
      CheckAddress(device, "device_ip", address);
      CheckOnce(Member(device, "device_ip"), address);
    }
  }

  void ReadSuperPods(const Json& table) {
    if (!Optional(table, "super_pod_list")) return;
    for (const Json& pod : List(table, "super_pod_list")) {
      const std::string podName = Text(pod, "super_pod_id");
      CheckOnce(Member(pod, "super_pod_id"), podName);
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
      const std::vector<Json>& levels = List(rank, "level_list");
      Place& place = PlaceOf(rank, rank, Text(levels[0], "net_instance_id"));
      for (const Json& level : levels) {
        place.levels.push_back({Number(level, "net_layer"), Text(level, "net_instance_id"),
                                Trimmed(Text(level, "net_type"))});
      }
    }
  }

  Place& PlaceOf(const Json& entry, const Json& device, const std::string& server) {
    const uint32_t rank = Number(entry, "rank_id"), id = Number(device, "device_id");
    if (rank >= places_.size() || places_[rank].device >= 0) {
      Refuse(Member(entry, "rank_id"),
             Format("rank_id is %u; each of 0 to %zu must occur once", rank, places_.size() - 1));
    }
    if (const uint32_t most = std::max(TheMachine().soc.serverRanks, TheMachine().devices);
        id >= most) {
      Refuse(Member(device, "device_id"), Format("device_id is %u; it must be below %u", id, most));
    }
    places_[rank].device = id;
    places_[rank].server = server;
    return places_[rank];
  }

  void CheckAddress(const Json& object, const char* key, const std::string& address) const {
    in6_addr bytes;
    if (inet_pton(AF_INET, address.c_str(), &bytes) == 1) return;
    if (inet_pton(AF_INET6, address.c_str(), &bytes) == 1) return;
    Refuse(Member(object, key),
           Format("%s is \"%s\"; it must be an IPv4 or IPv6 address", key, address.c_str()));
  }

  void CheckOnce(const Json& member, const std::string& value) {
    const std::string named = member.key + ' ' + value;
    if (std::find(seen_.begin(), seen_.end(), named) != seen_.end()) {
      Refuse(member, named + " occurs twice; each must differ");
    }
    seen_.push_back(named);
  }

  const Json* Optional(const Json& object, const char* key) const {
    if (object.kind != Json::Kind::kObject) Refuse(object, Format("expected {\"%s\": ...}", key));
    const Json* found = nullptr;
    for (const Json& item : object.items) {
      if (item.key != key) continue;
      if (found) Refuse(item, Format("%s is given twice", key));
      found = &item;
    }
    return found;
  }

  const Json& Member(const Json& object, const char* key) const {
    if (const Json* member = Optional(object, key)) return *member;
    const int code = isFor950_ ? HCCL_E_PARA : HCCL_E_NOT_FOUND;
    for (const Json& item : object.items) {
      if (strcasecmp(Trimmed(item.key).c_str(), key) != 0) continue;
      Refuse(item, Format("the key \"%s\" must be written \"%s\"", item.key.c_str(), key), code);
    }
    Refuse(object, Format("the object that starts here lacks %s", key), code);
  }

  std::string Text(const Json& object, const char* key) const {
    const Json& member = Member(object, key);
    if (member.kind == Json::Kind::kString) return member.text;
    Refuse(member, Format("%s must be one value in double quotes", key));
  }

  uint32_t Number(const Json& object, const char* key) const {
    const Json& member = Member(object, key);
    if (isFor950_ && member.kind != Json::Kind::kWord) {
      Refuse(member, Format("%s must be a number without quotes in version 2.0", key));
    }
    const std::string text = isFor950_ ? member.text : Trimmed(Text(object, key));
    if (IsDigits(text) && text.size() < 10) return std::atoi(text.c_str());
    Refuse(member, Format("%s is \"%s\"; it must be a whole number", key, text.c_str()));
  }

  const std::vector<Json>& List(const Json& object, const char* key) const {
    const Json& member = Member(object, key);
    if (member.kind == Json::Kind::kList && !member.items.empty()) return member.items;
    Refuse(member, Format("%s must be a list with at least one item", key));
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

  [[noreturn]] void Refuse(const Json& culprit, const std::string& why,
                           int code = HCCL_E_PARA) const {
    Throw(code, "%s:%d: %s", path_, culprit.line, why.c_str());
  }

  const char* path_;
  const bool isFor950_ = TheMachine().soc.generation == Generation::k950;
  Topology places_;
  std::vector<std::string> seen_;  // Keys with values that must differ.
};

}  // namespace

RankTable ReadRankTable(const char* path) {
  constexpr std::string_view kSuffix = ".json";
  const Json document = ReadJson(path);
  const std::string_view name = path;
  if (TheMachine().soc.generation != Generation::k950 &&
      name.find(kSuffix) != name.size() - std::min(name.size(), kSuffix.size())) {
    Throw(HCCL_E_INTERNAL, "%s: a rank table's path must have .json at its end, and only there",
          path);
  }
  RankTable table{RankTableReader(path).Read(document), ""};
  AppendContent(document, table.content);
  return table;
}

}  // namespace hccl_cpu
