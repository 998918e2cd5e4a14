// The list of tensors that the framework passes for a dynamic input.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {

template <typename T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return dimensions_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t dimension) const { return shape_[dimension]; }
  __gm__ T* GetDataPtr() const { return data_; }

 private:
  friend class ListTensorDesc;
  uint64_t* shape_ = nullptr;
  uint32_t dimensions_ = 0, index_ = 0;
  __gm__ T* data_ = nullptr;
};

// In 64-bit words: the byte offset of the addresses; for each tensor its number of dimensions and
// its index in one word, and its lengths; and the addresses. The first tensor's index may be the
// number of tensors instead.
class ListTensorDesc {
 public:
  ListTensorDesc() {}
  ListTensorDesc(__gm__ void* list, uint32_t /*bytes*/ = 0, uint32_t /*tensors*/ = 0) {
    Init(list);
  }

  void Init(__gm__ void* list, uint32_t /*bytes*/ = 0, uint32_t /*tensors*/ = 0) {
    list_ = reinterpret_cast<uint64_t>(list);
  }

  uint32_t GetSize(Site site = Site::Here()) const {
    const uint64_t first = Word(1, site), each = uint32_t(first) ? uint32_t(first) + 1 : 2;
    return first >> 32 ? first >> 32 : (Word(Word(0, site) / 8 - each, site) >> 32) + 1;
  }

  template <typename T>
  __gm__ T* GetDataPtr(uint32_t index, Site site = Site::Here()) const {
    return reinterpret_cast<__gm__ T*>(Word(Word(0, site) / 8 + index, site));
  }

  template <typename T>
  void GetDesc(TensorDesc<T>& tensor, uint32_t index, Site site = Site::Here()) const {
    tensor.dimensions_ = Word(1, site);
    tensor.index_ = index;
    tensor.data_ = GetDataPtr<T>(index, site);
    for (uint32_t i = 0; i < tensor.dimensions_; ++i) {
      tensor.shape_[i] = Word(2 + index * (tensor.dimensions_ + 1) + i, site);
    }
  }

 private:
  uint64_t Word(uint64_t index, Site site) const {
    uint64_t word;
    cpu_model::ReadGlobal(&word, list_ + 8 * index, 8, site);
    return word;
  }

  uint64_t list_ = 0;
};

}  // namespace AscendC
